// Which files a call touches, and how. Several kinds judge the same accesses, each for its own files.
import { type Call, isFlag, listed, operandsOf, valuesOf } from './call';
import { hasArgument, matches } from './pattern';
import { nameOf, resolvePath } from './places';
import { fileBehind } from './unknown';

export interface Access {
  /** `alter` changes a file's place, owner or mode; `copy` reads it into another local file. */
  mode: 'print' | 'copy' | 'send' | 'write' | 'alter' | 'delete';
  path: string;
  /** Whether everything below the path is touched too. */
  deep: boolean;
}

const PRINTERS = `cat tac nl less more most head tail bat batcat strings xxd od hexdump hd base64 base32 cut sort uniq rev
  paste column fold pr diff sdiff colordiff zcat view tr dd plutil pbcopy xclip xsel wl-copy clip expand comm iconv`;
/** Their first operand is a pattern or a program, not a file. */
const SEARCHERS = 'grep egrep fgrep zgrep rg ag ack sed gsed awk gawk jq yq tomlq xq findstr';
const SEARCH_FLAGS = `-e --regexp -f --file -A -B -C -m --include --exclude --exclude-dir -g --glob -t --type -T --expression`;
const WRITERS = '> >> tee sponge truncate touch vi vim nvim nano emacs ed ex sudoedit dos2unix notepad';
const ALTERERS = 'chmod chown chgrp chattr chflags setfacl icacls takeown attrib set-acl';
const TREE_DELETERS = 'rimraf del-cli premove trash trash-cli trash-put';
const DELETERS = `rm grm unlink shred srm wipe sdelete ${TREE_DELETERS}`;
export const SENDERS =
  'curl wget http https xh curlie nc ncat netcat socat telnet mail mailx mutt sendmail ftp sftp croc wormhole send-mailmessage';

const known = new WeakMap<Call, Access[]>();

export function accessesOf(call: Call): Access[] {
  const accesses = known.get(call) ?? findAccesses(call);
  known.set(call, accesses);
  return accesses;
}

function findAccesses(call: Call): Access[] {
  const { program, args } = call;
  const recursive = hasArgument(args, '-r|-R|--recursive');
  const as = (mode: Access['mode'], paths: (string | undefined)[], deep = false): Access[] =>
    paths.flatMap((path) => (path ? { mode, path: resolvePath(path, call.cwd, call.places.home), deep } : []));
  const operands = operandsOf(args);
  const input = fileBehind(call.stdin);

  if (listed(DELETERS, program)) {
    return as(
      'delete',
      operandsOf(args, program === 'shred' ? '-n -s' : ''),
      recursive || listed(TREE_DELETERS, program),
    );
  }
  if (listed('tmpreaper tmpwatch', program) && !hasArgument(args, '-t|--test'))
    return as('delete', operands.slice(1), true);
  if (program === 'unzip') return as('write', valuesOf(args, '-d'), true);
  if (program === 'gio' && listed('trash remove', args[0])) return as('delete', operands.slice(1), true);
  if (listed('patch apply_patch', program)) return as('write', [...operands, ...patchedFiles(call.stdin ?? args[0])]);
  if (listed(WRITERS, program)) return as('write', operandsOf(args, program === 'truncate' ? '-s -r' : '-c -d -r'));
  if (program === 'sd' && !hasArgument(args, '-p|--preview')) return as('write', operands.slice(2));
  if (listed(ALTERERS, program)) return as('alter', operands, recursive);
  if (listed('dd gdd dcfldd dc3dd', program))
    return [...as('write', valuesOf(args, 'of')), ...as('print', valuesOf(args, 'if'))];
  if (listed('echo printf', program)) return as('print', args.map(fileBehind));
  if (listed(PRINTERS, program)) return as('print', [...operands, input]);
  if (listed(SEARCHERS, program)) {
    const files = searchedFiles(call);
    const edits =
      listed('sed gsed yq tomlq xq awk gawk', program) && args.some((arg) => /^(-[Enr]{0,2}i|--in-?place)/.test(arg));
    return edits
      ? as('write', files)
      : as('print', [...files, input], listed('rg ag ack', program) || (recursive && program.endsWith('grep')));
  }
  if (listed(SENDERS, program)) {
    const attached = args.map((arg) => /^[\w-]{0,40}=?[@<]([^;]+)/.exec(arg)?.[1]);
    const uploads = valuesOf(args, '-T --upload-file --post-file --body-file -a -A -Attachments');
    const saved = program.startsWith('wget')
      ? valuesOf(args, '-O -qO --output-document')
      : args.filter((_, at) => /^(-\w{0,6}o|--output)$/.test(args[at - 1] ?? ''));
    return [
      ...as('send', [...attached, ...uploads, input, ...(operands[0] === 'send' ? operands : [])]),
      ...as('write', saved),
    ];
  }
  if (listed('cp mv install ln rsync scp ditto', program)) {
    const paths = operandsOf(
      args,
      listed('cp mv ln', program) ? '-t' : '-m -o -g -e -i -F -J --exclude --include --filter',
    );
    const target = valuesOf(args, program === 'rsync' ? '' : '-t --target-directory')[0] ?? paths.pop() ?? '';
    if (/^[^/\\]{2,}:/.test(target)) return as('send', paths, true);
    const written = [
      ...as('write', [target]),
      ...as(
        'write',
        paths.map((path) => `${target.slice(0, 1000)}/${nameOf(path)}`),
        true,
      ),
    ];
    return [...as(program === 'mv' ? 'alter' : 'copy', paths, true), ...written];
  }
  if (listed('tar zip 7z 7za', program)) {
    const extracts = program === 'tar' && /^(-?[a-z]{0,4}x|--extract)/.test(args[0] ?? '');
    if (extracts) return as('write', valuesOf(args, '-C --directory'));
    const end = args.includes('-x') ? args.indexOf('-x') : args.length;
    return as('copy', operandsOf(args.slice(0, end), '--exclude'), true);
  }
  if (program === 'ssh') return as('send', [input]);
  if (program === 'git') {
    if (matches('apply', args)) return as('write', patchedFiles(call.stdin));
    if (matches('rm !--cached|-n', args)) return as('delete', operands.slice(operands.indexOf('rm') + 1), recursive);
    if (matches('checkout|restore|mv !--staged', args)) return as('write', operands.slice(1));
    return matches('show', args)
      ? as(
          'print',
          operands.filter((arg) => arg.includes(':')).map((arg) => arg.slice(arg.indexOf(':') + 1)),
        )
      : [];
  }
  if (listed('gh glab', program) && matches('gist|snippet|release create|upload', args))
    return as('send', [...operands, input]);
  if (listed('aws gsutil gcloud rclone mc s3cmd', program) && matches('... cp|sync|copy|put', args)) {
    return /^[\w-]+:/.test(operands.at(-1) ?? '') ? as('send', operands.slice(0, -1), true) : [];
  }
  return hasArgument(args, '--write|--in-place|--fix|-I')
    ? as(
        'write',
        args.filter((arg) => !isFlag(arg)),
      )
    : [];
}

function searchedFiles({ program, args }: Call): string[] {
  const takesValues = program === 'jq' ? '--indent' : program.endsWith('awk') ? '-F -v -f' : SEARCH_FLAGS;
  // jq's `--arg` takes a name and a value.
  const own = args.filter(
    (_, at) => !listed('--arg --argjson', args[at - 1]) && !listed('--arg --argjson', args[at - 2]),
  );
  const operands = operandsOf(own, takesValues).filter(
    (operand) => (operand !== '' || program !== 'sed') && !/^\/\w$/.test(operand),
  );
  const patternIsFlag = program !== 'jq' && valuesOf(args, '-e --regexp -f --file --expression').length > 0;
  return [...(patternIsFlag ? operands : operands.slice(1)), ...valuesOf(args, '--include')];
}

function patchedFiles(patch: string | undefined): string[] {
  return patch?.match(/(?<=^\+\+\+ b\/|^\*\*\* (?:Add|Update|Delete) File: ).+/gm) ?? [];
}
