import { type Call, type Kind, listed, operandsOf, valuesOf } from '../call';
import { isScratchDatabase } from '../disposable';
import { httpRequest } from '../http-request';
import { queryCodeDanger, sqlDanger } from '../statements';
import { isNamedFor, taskNames } from '../tasks';
import { fileBehind } from '../unknown';
import { mayHaveVerbs, subcommandWords } from '../verbs';

const DROP = 'drops a database';
const RESET = 'wipes the database';
const ROLLBACK = 'undoes migrations, dropping their data';
const PUSH = 'forces a schema change that can drop data';
const SYNC = 'changes the schema with no migration, which can drop data';
const RESTORE = 'replaces a database with a backup';
const VOLUMES = 'deletes container volumes and their data';
const DATA = 'deletes stored data';

const CONTAINERS = 'docker podman nerdctl finch';
const REDIS = 'redis-cli valkey-cli keydb-cli redis dragonfly-cli';

const STORES = 'db database schema table keyspace collection bucket topic queue stream datastore dataset';

export const database: Kind = {
  name: 'database',
  rules: [
    ['dropdb dropuser pg_dropcluster pg_resetwal', '', DROP],
    ['mysqladmin mariadb-admin', '... drop', DROP],
    ['pg_restore', '-c|--clean !-l|--list', RESTORE],
    ['mongorestore mongoimport', '--drop', RESTORE],
    ['neo4j-admin', '--overwrite-destination', RESTORE],
    [REDIS, 'flushall|flushdb', 'erases every key in Redis'],
    [REDIS, "eval +*flushall*|*flushdb*|*'del'*'keys'*|*'keys'*'del'*", 'deletes many keys in Redis'],
    [REDIS, '... del|unlink +*\uE000@*', 'deletes many keys in Redis'],
    [REDIS, 'shutdown', 'stops a Redis server'],
    ['etcdctl', 'del --prefix|--from-key', DATA],
    ['consul', 'kv delete -recurse', DATA],
    ['influx', '... delete', DATA],
    ['nodetool', 'truncate*|decommission|removenode|clearsnapshot', DATA],
    ['kafka-topics kafka-topics.sh', '--delete', 'deletes a topic and its messages'],
    ['kafka-delete-records kafka-delete-records.sh', '', DATA],
    ['kafka-consumer-groups kafka-consumer-groups.sh', '--delete|--execute', 'moves or deletes consumer offsets'],
    ['rabbitmqctl rabbitmqadmin', 'reset|force_reset|purge*|delete*', 'deletes queued messages'],
    ['nats', 'stream|str|kv|object purge|rm|delete', 'deletes queued messages'],
    ['console symfony', '... doctrine:schema:update --force', PUSH],
    ['celery', '... purge', 'deletes queued messages'],
    ['bq', 'rm|truncate', 'deletes a BigQuery table or dataset'],
    ['aws', 'dynamodb delete-table', 'drops a table'],
    ['sqlite3', '+.restore*', RESTORE],
    ['cbt', 'delete*', DATA],
    ['dbt', 'run-operation *drop_*|*truncate_*|*delete_*', DATA],
    ['firebase firebase-tools', 'firestore:delete|database:remove|database:set|firestore:databases:delete', DATA],
    ['heroku', 'pg:reset|pg:backups:restore|pg:push|pg:copy', RESET],
    ['supabase', 'db reset', RESET],
    ['supabase', 'stop --no-backup', RESET],
    ['turso pscale neonctl neon', 'db|database|databases|branch|branches destroy|delete|reset', DROP],
    ['prisma', 'migrate reset', RESET],
    ['prisma', 'db push --force-reset|--accept-data-loss', PUSH],
    ['drizzle-kit', 'push* --force', PUSH],
    ['prisma', 'db push', SYNC],
    ['drizzle-kit', 'push* !--explain', SYNC],
    ['typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm', '... schema:sync', SYNC],
    ['drizzle-kit', 'drop', RESET],
    [
      'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm',
      '... schema:drop|schema:fresh|migration:fresh',
      RESET,
    ],
    ['typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm', '... migration:revert|migration:down', ROLLBACK],
    ['sequelize sequelize-cli', 'db:drop', DROP],
    ['sequelize sequelize-cli', 'db:migrate:undo*|db:seed:undo:all', ROLLBACK],
    ['knex', 'migrate:rollback|migrate:down', ROLLBACK],
    [
      'artisan ace',
      'migrate:fresh|migrate:refresh|migrate:reset|db:wipe|db:truncate|migration:fresh|migration:refresh|migration:reset',
      RESET,
    ],
    ['artisan ace', 'migrate:rollback|migration:rollback', ROLLBACK],
    [
      'console symfony doctrine',
      '... doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d|d:s:d',
      DROP,
    ],
    ['console symfony', '... doctrine:fixtures:load !--append', RESET],
    [
      'rails rake hanami',
      '... db:drop*|db:reset*|db:purge*|db:schema:load|db:structure:load|db:migrate:reset|db:truncate_all|db:seed:replant',
      RESET,
    ],
    ['rails rake', '... db:rollback|db:migrate:down|db:migrate:redo', ROLLBACK],
    ['rails rake', 'db:migrate +version=0', ROLLBACK],
    ['manage.py django-admin django', 'flush|reset_db|reset_schema', RESET],
    ['manage.py django-admin django', 'migrate ... zero', ROLLBACK],
    ['alembic aerich flask', '... downgrade !--sql', ROLLBACK],
    ['airflow flask', 'db reset|drop*|clean', RESET],
    ['mix', '... ecto.drop*|ecto.reset*|ash.reset*', RESET],
    ['mix', 'ecto.rollback', ROLLBACK],
    ['dotnet dotnet-ef', '... database drop', DROP],
    ['dotnet dotnet-ef', '... database update 0', ROLLBACK],
    ['drop-database remove-dbadatabase', '', DROP],
    ['flyway', '... clean|undo', RESET],
    ['mvn mvnw gradle gradlew', '... flyway:clean|*flywayclean|liquibase:dropall|dropall', RESET],
    ['liquibase', '... dropall|drop-all|rollback|rollback-count|rollbackcount|rollback-to-date', RESET],
    ['diesel sqlx', 'database|db reset|drop', RESET],
    ['diesel sqlx sea-orm-cli', 'migration|migrate revert|redo|fresh|reset|refresh|down', ROLLBACK],
    [
      'goose migrate dbmate sql-migrate db-migrate node-pg-migrate migrate-mongo soda buffalo',
      '... down|down-to|reset|drop|rollback',
      ROLLBACK,
    ],
    ['phinx sqitch yoyo', 'rollback|revert', ROLLBACK],
    ['atlas', 'schema clean|apply', PUSH],
    ['hasura', 'migrate apply --down', ROLLBACK],
    ['wp', 'db|site reset|drop|clean|empty', RESET],
    ['drush', 'sql-drop|sql:drop|site:install|si', RESET],
    ['edgedb gel', 'database|branch wipe|drop', RESET],
    [CONTAINERS, 'volume rm|remove|prune', VOLUMES],
    [CONTAINERS, 'system prune --volumes', VOLUMES],
    [CONTAINERS, 'system reset', VOLUMES],
    [CONTAINERS, 'compose down|rm -v|--volumes', VOLUMES],
    ['docker-compose podman-compose sail', 'down|rm -v|--volumes', VOLUMES],
    ['ddev lando', 'delete|destroy', VOLUMES],
    ['yii', 'migrate/fresh|migrate/down|migrate/redo', ROLLBACK],
    ['update-database', '+0', ROLLBACK],
  ],
  phrases: [
    ['drop reset wipe flush truncate trim clear clean empty erase fresh recreate', STORES, DATA],
    ['remove rm del', 'db database table keyspace collection topic queue stream', DATA],
    ['restore', 'db database', RESTORE],
    ['import load restore', '--replace --replace-all --drop --truncate', 'replaces stored data'],
    ['empty flush truncate drop', '--all', DATA],
    ['down downgrade rollback revert undo redo backwards reset fresh refresh', 'db migrate migration', ROLLBACK],
    ['migrate', '--revert --rollback --down --fresh', ROLLBACK],
  ],
  check: (call) => statementReason(call) ?? requestReason(call) ?? taskReason(call),
};

const SQL_CLIENTS = `psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd osql isql sqlplus sql sqlcl usql
  clickhouse clickhouse-client cockroach cqlsh ysqlsh snowsql snow bq trino presto beeline hive spark-sql impala-shell vsql db2
  invoke-sqlcmd mssql-cli cypher-shell influx turso pscale wrangler supabase prisma heroku fly flyctl dolt surreal sqlite-utils
  rqlite typeorm wp drush aws gcloud databricks manage.py rails railway`;
const CODE_CLIENTS = 'mongo mongosh arangosh rails manage.py django-admin artisan';

function statementReason(call: Call): string | undefined {
  const { program, args, stdin } = call;
  if (
    listed('sqlite3 duckdb', program) &&
    isScratchDatabase(operandsOf(args, '-cmd -c -init')[0] ?? '', call.cwd, call.places)
  )
    return undefined;
  const speaksSql = listed(SQL_CLIENTS, program) || seemsToRunSql(call);
  if (!speaksSql && !listed(CODE_CLIENTS, program)) {
    const flushes = stdin !== undefined && listed(`${REDIS} nc`, program) && /^flush_?(all|db)\b/im.test(stdin);
    return flushes ? 'erases every key in a cache server' : undefined;
  }
  for (const text of [...args.map((arg) => arg.replace(/^(--[\w-]+=|-[ceQq](?=\w+ ))/, '')), stdin ?? '']) {
    const reason = (speaksSql && sqlDanger(text)) || (listed(CODE_CLIENTS, program) && queryCodeDanger(text));
    if (reason) return reason;
  }
  return undefined;
}

/** An unfamiliar client gives itself away by its subcommand, or by its flag for a statement. */
function seemsToRunSql(call: Call): boolean {
  const { program, args } = call;
  if (!mayHaveVerbs(program)) return false;
  const words = subcommandWords(call);
  if (words.some((word) => listed('format fmt lint parse fix explain', word))) return false;
  return (
    words.some((word) => listed('sql query execute', word)) ||
    valuesOf(args, '--query --execute --sql --command -c -e -q').length > 0
  );
}

function requestReason(call: Call): string | undefined {
  const request = httpRequest(call);
  if (!request) return undefined;
  const isStore = /:(9200|5984|6333|7700|8108|8983)\b|elastic|\/solr\/|opensearch|\/\/es[.-]|\uE000ES_/i.test(
    request.url,
  );
  if (
    isStore &&
    (request.method === 'delete'
      ? !/\/_(doc|search|pit)\b/.test(request.url)
      : request.url.includes('_delete_by_query') ||
        call.args.some((arg) => /<delete><query>|"delete": ?\{ ?"query"/.test(arg)))
  )
    return DATA;
  return request.url.includes(':8123') ? call.args.map(sqlDanger).find(Boolean) : undefined;
}

function taskReason(call: Call): string | undefined {
  const files = listed(SQL_CLIENTS, call.program)
    ? [...valuesOf(call.args, '-f --file -i'), fileBehind(call.stdin) ?? '']
    : [];
  if (files.some((file) => /(^|[/_-])(drop|truncate|wipe|reset)[\w-]*\.sql$/i.test(file.slice(-100))))
    return 'runs an SQL file named for wiping data';
  const wipes = (name: string[]): boolean =>
    isNamedFor(name, 'resetdb dropdb') ||
    (isNamedFor(name, 'db database schema migrate migration prisma') &&
      isNamedFor(name, 'reset drop wipe nuke fresh purge truncate destroy recreate rollback flush'));
  return taskNames(call).some(wipes) ? 'runs a task named for wiping the database' : undefined;
}
