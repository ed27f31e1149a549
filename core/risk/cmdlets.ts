// PowerShell's cmdlets and .NET calls, restated as the POSIX commands that do the same, so that each rule exists once.
import { type Call, isFlag, type Launch, linesOf, listed } from './call';
import { DOWNLOAD, OUTPUT, unknown } from './unknown';

const ALIASES: [aliases: string, cmdlet: string][] = [
  ['rm ri del erase rd rmdir', 'remove-item'],
  ['ls dir gci', 'get-childitem'],
  ['cat gc type', 'get-content'],
  ['cp copy cpi', 'copy-item'],
  ['mv move mi ren rni', 'move-item'],
  ['cd sl chdir', 'set-location'],
  ['% foreach', 'foreach-object'],
  ['? where', 'where-object'],
  ['select', 'select-object'],
  ['gi', 'get-item'],
  ['ni', 'new-item'],
  ['ac', 'add-content'],
  ['clc', 'clear-content'],
  ['sls', 'select-string'],
  ['write', 'write-output'],
  ['start saps', 'start-process'],
];

export function cmdletFor(name: string): string {
  return ALIASES.find(([aliases]) => listed(aliases, name.toLowerCase()))?.[1] ?? name;
}

const VALUED = `path literalpath filepath destination newname value pattern filter include exclude erroraction ea encoding
  itemtype type name depth totalcount tail head first argumentlist args verb workingdirectory windowstyle uri outfile infile
  method body headers contenttype form inputobject childpath foregroundcolor context destinationpath command target`;

interface Parameters {
  positional: string[];
  /** The values of the named parameters, in any letter case. */
  named: (names: string) => string[];
}

function bind(args: string[]): Parameters {
  const positional: string[] = [];
  const pairs: [name: string, value: string][] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    const [name = '', attached] = arg.slice(1).split(/:(.*)/s);
    if (!isFlag(arg)) {
      if (!/^\/[a-z](:.*)?$/i.test(arg)) positional.push(arg);
    } else if (listed(VALUED, name.toLowerCase())) pairs.push([name.toLowerCase(), attached ?? args[++at] ?? '']);
  }
  return { positional, named: (names) => pairs.filter(([name]) => listed(names, name)).map(([, value]) => value) };
}

export function cmdletLaunch(call: Call): Launch | undefined {
  if (!call.program.includes('-') && !listed('iex iwr irm', call.program)) return undefined;
  if (call.args.some((arg) => /^-whatif(:\$true)?$/i.test(arg))) return undefined;
  const parameters = bind(call.args);
  const { positional, named } = parameters;
  if (listed('iex invoke-expression', call.program)) {
    return {
      type: 'script',
      language: 'powershell',
      text: [...named('command'), ...positional].join('\n') || (call.stdin ?? ''),
    };
  }
  const words = posixWords(call, parameters);
  const value = listed('set-content add-content', call.program) ? [...named('value'), ...positional.slice(1)] : [];
  return words && { type: 'words', words, stdin: value.length > 0 ? value.join('\n') : call.stdin };
}

function posixWords({ program, args, stdin }: Call, { positional, named }: Parameters): string[] | undefined {
  const given = [...named('path literalpath filepath'), ...positional];
  const paths = given.length > 0 ? given : linesOf(stdin);
  const recurses = args.some((arg) => /^(-r(f|e[cursie]*(:\$true)?)?|-fr|--recursive|\/s)$/i.test(arg));
  const filters = named('filter include');
  const below = (folders: string[], names: string[]): string[] =>
    folders.flatMap((folder) =>
      names.slice(0, 16).map((name) => `${folder.replace(/[\\/]\*$/, '')}/${recurses ? '**/' : ''}${name}`),
    );
  switch (program) {
    case 'remove-item':
      if (paths.some((path) => /^(hk\w+|registry|cert):/i.test(path))) return ['reg', 'delete'];
      if (paths.some((path) => /^(env|variable|alias|function):/i.test(path))) return ['true'];
      return ['rm', recurses ? '-r' : '-f', '--', ...(filters.length > 0 ? below(paths, filters) : paths)];
    case 'get-childitem':
    case 'get-item': {
      if (/^env:/i.test(given[0] ?? ''))
        return ['printenv', ...given.map((name) => name.replace(/^env:\\?/i, '')).filter(Boolean)];
      const names = [...filters, ...given.slice(1).filter((name) => name.includes('*'))];
      const folders = given.length > 0 ? given.filter((path) => !names.includes(path)) : ['.'];
      if (names.length > 0) return ['ls', '-d', ...below(folders, names)];
      return ['ls', ...(program === 'get-item' ? ['-d'] : []), ...folders];
    }
    case 'get-content':
    case 'import-csv':
    case 'format-hex':
      return /^env:/i.test(paths[0] ?? '') ? ['printenv', paths[0]?.slice(4) ?? ''] : ['cat', ...paths];
    case 'select-string':
      return [
        'grep',
        ...(args.some((arg) => /^-quiet$/i.test(arg)) ? ['-q'] : []),
        '--',
        ...named('pattern'),
        ...positional,
        ...named('path literalpath'),
      ];
    case 'set-content':
    case 'out-file':
    case 'clear-content':
      return ['>', ...given.slice(0, 1)];
    case 'add-content':
    case 'tee-object':
      return ['>>', ...given.slice(0, 1)];
    case 'new-item':
      return /^hk(lm|cr):/i.test(given[0] ?? '')
        ? ['reg', 'add']
        : ['touch', [...given.slice(0, 1), ...named('name')].join('/')];
    case 'copy-item':
      return ['cp', ...(recurses ? ['-r'] : []), ...paths, ...named('destination')];
    case 'move-item':
    case 'rename-item':
      return ['mv', ...paths, ...named('destination newname')];
    case 'compress-archive':
      return ['zip', '-r', ...named('destinationpath'), ...paths];
    case 'set-location':
    case 'push-location':
      return ['cd', ...given];
    case 'pop-location':
      return ['popd'];
    case 'get-location':
      return ['pwd'];
    case 'new-temporaryfile':
      return ['mktemp'];
    case 'join-path':
    case 'resolve-path':
      return ['echo', [...given, ...named('childpath')].join('/')];
    case 'write-output':
    case 'write-host':
      return ['echo', ...positional];
    case 'start-process': {
      const words = [...given, ...named('argumentlist args')].flatMap((text, at) =>
        at === 0 ? text : text.split(' '),
      );
      return named('verb').some((verb) => /runas/i.test(verb)) ? ['sudo', ...words] : words;
    }
    case 'iwr':
    case 'irm':
    case 'invoke-webrequest':
    case 'invoke-restmethod': {
      const flagged = (flag: string, names: string): string[] => named(names).flatMap((value) => [flag, value]);
      const body = stdin === undefined ? [] : ['-d', stdin];
      return [
        'curl',
        ...named('uri'),
        ...positional,
        ...flagged('-o', 'outfile'),
        ...flagged('-T', 'infile'),
        ...flagged('-X', 'method'),
        ...flagged('-d', 'body form'),
        ...body,
      ];
    }
    default:
      return undefined;
  }
}

/** `receivers` is the text before the call: a type with the method's name, or the paths of file objects. */
export function commandForMethod(method: string, receivers: string[], args: string[]): string[] | undefined {
  const [type = ''] = receivers;
  const [first = OUTPUT, second = OUTPUT] = args;
  if (listed('delete deletedirectory deletefile', method)) {
    if (!type.startsWith('[')) return ['rm', args.includes('$true') ? '-r' : '-f', ...receivers];
    return ['rm', /directory/i.test(type) ? '-r' : '-f', first];
  }
  if (listed('readalltext readalllines readallbytes', method)) return ['cat', first];
  if (listed('writealltext writealllines writeallbytes appendalltext', method)) return ['tee', first];
  if (listed('downloadstring downloaddata getstringasync', method)) return ['echo', DOWNLOAD];
  if (method === 'downloadfile') return ['curl', first, '-o', second];
  if (method === 'uploadfile') return ['curl', first, '-T', second];
  if (method === 'gettemppath') return ['echo', '/tmp/'];
  if (method === 'combine') return ['echo', args.join('/')];
  if (method === 'getenvironmentvariable') return ['echo', unknown(first.replace(/\W/g, '_'))];
  if (method === 'setenvironmentvariable' && /machine/i.test(args.at(-1) ?? '')) return ['setx', '/m'];
  return method === 'create' && /scriptblock/i.test(type) ? ['iex', ...args] : undefined;
}
