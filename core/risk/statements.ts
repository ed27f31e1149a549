// Reads what is sent to a database: SQL, MongoDB's shell language, Redis commands and Cypher.

import { listed } from './call';

const OTHER_OBJECTS = `index owned extension type procedure tablespace domain policy publication subscription measurement series
  namespace warehouse stage dataset login partition`;

/** Strings and comments are data. Unclosed ones run to the end, so that each character is read once. */
const SQL_DATA = /'[^']*'?|"[^"]*"?|`[^`]*`?|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;

export function sqlDanger(text: string): string | undefined {
  // psql's \gexec runs the strings that a query returns.
  if (text.includes('\\gexec') && /'(drop|truncate) /i.test(text)) return 'drops or empties what a query lists';
  const code = text.replace(SQL_DATA, (data) => (/^[-/]/.test(data) ? ' ' : ' x ')).toLowerCase();
  for (const statement of code.split(/;|\bbegin\b|\bthen\b|\bgo\b|\$\w{0,20}\$|^\\.*$/m)) {
    const reason = statementDanger(
      statement
        .replace(/\s+/g, ' ')
        .trim()
        .replace(/^explain analyze /, ''),
    );
    if (reason) return reason;
  }
  return undefined;
}

function statementDanger(statement: string): string | undefined {
  const dropped = /^(?:drop|remove) (?:materialized |foreign |external )?(\w+)/.exec(statement)?.[1];
  if (listed('table database schema keyspace view user role sequence trigger function collection', dropped))
    return `drops a ${dropped}`;
  if (listed(OTHER_OBJECTS, dropped)) return 'drops database objects';
  if (/^truncate \S/.test(statement)) return 'empties a table';
  if (
    statement.startsWith('alter table ') &&
    / drop (?!constraint|default|not null|index|foreign|check|key)/.test(statement)
  )
    return 'drops part of a table';
  // A subquery's WHERE does not bound the statement around it.
  const outer = statement.startsWith('with ') ? statement : statement.replace(/\( ?select [^()]*\)/g, 'x');
  const bounded = / where\b(?! (1 ?= ?1|true|1)( returning|$|\)))| limit \d| top ?\(/.test(outer);
  if (
    /^(delete (\w+ )?from |delete \S+$|alter table \S+ delete |with .{0,2000}[()] ?delete from )/.test(statement) &&
    !bounded
  )
    return 'deletes every row of a table';
  if (statement.startsWith('update ') && statement.includes(' set ') && !bounded) return 'changes every row of a table';
  if (/^match \(\w+(:\w+)?\) (detach )?delete /.test(statement)) return 'deletes every matching node of a graph';
  return undefined;
}

/** Calls in MongoDB's shell and in the common ORMs. */
export function queryCodeDanger(text: string): string | undefined {
  const code = text.replace(/'[^']*'?|"[^"]*"?/g, 'x').replace(/\s+/g, '');
  if (
    /\.(_?dropDatabase|drop_database|drop_all|dropAllUsers|drop_collection|dropCollection|dropSchema)\b|\.drop\(\)/.test(
      code,
    )
  )
    return 'drops a database or collection';
  if (
    /\.(deleteMany|delete_many)\((\{\})?[,)]|\.remove\(\{\}\)|\.all\(\)\.delete\(|::truncate\(|(table\(x\)|::query\(\))->(truncate|delete)\(\)|\.query(\([A-Z]\w{0,60}\))?\.delete\(\)|[A-Z]\w{0,60}(\.all)?\.(delete_all|destroy_all)|\.flush(all|db)\(/i.test(
      code.replace(/\)\.(delete|destroy)_all/g, ''),
    )
  ) {
    return 'deletes every record of a collection';
  }
  return /\.(updateMany|update_many)\(\{\},|[A-Z][a-z]{1,60}(\.all)?\.update_all|\.objects(\.all\(\))?\.update\(/.test(
    code,
  )
    ? 'changes every record of a collection'
    : undefined;
}
