// Configs as people write them: any layout, comments anywhere, and the keys that our entries go under.
import fc from 'fast-check';

const OUR_PLACES = {
  hooks: { Stop: [], PreToolUse: [], stop: [], BeforeTool: [], pre_run_command: [], Other: [] },
  permissions: { allow: [], deny: [] },
  mcpServers: { other: {}, taskbell: {} },
  mcp: { other: {} },
  mcpAllowlist: [],
  version: 1,
  theme: 1,
};

const scalar = fc.oneof(
  fc.constantFrom('1', '1.50', '1e3', '12345678901234567890', 'true', 'null', '"\\u00e9"', '"a // b"', '"/* , ] }"'),
  fc.constantFrom('"mcp__taskbell__ask"', '"taskbell:*"', '"Mcp(taskbell:*)"', '"家 😀"'),
);
const theirHook = fc.constantFrom(
  '{"hooks":[{"type":"command","command":"say done"}]}',
  '{"command":"~/.taskbell/bin/taskbell notify built"}',
);

export function jsonConfig({ comments }: { comments: boolean }): fc.Arbitrary<string> {
  const blanks = ['', '', ' ', '\n', '\n  ', '\n    ', '\n\t', '\n\n  ', ' \n  '];
  const gap = fc.constantFrom(
    ...blanks,
    ...(comments ? [' // a, "b" }\n  ', '/* ] */', '\n  // c\n  ', ' /* d\n */ '] : []),
  );
  const container = (open: string, close: string, members: fc.Arbitrary<string[]>) =>
    fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([list, gaps, trailing]) => {
      const next = () => gaps.next().value;
      const comma = comments && trailing && list.length > 0 ? `,${next()}` : '';
      return `${open}${list.map((member) => `${next()}${member}${next()}`).join(',')}${comma || next()}${close}`;
    });
  const shaped = (shape: unknown): fc.Arbitrary<string> => {
    if (Array.isArray(shape)) return container('[', ']', fc.array(fc.oneof(scalar, theirHook), { maxLength: 3 }));
    if (typeof shape !== 'object') return scalar;
    const members = Object.entries(Object.keys(shape!).length > 0 ? shape! : { command: 1 }).map(([key, inner]) =>
      fc.option(
        fc.tuple(gap, shaped(inner)).map(([space, value]) => `"${key}":${space}${value}`),
        { freq: 2 },
      ),
    );
    const present = fc.tuple(...members).map((list) => list.filter((member) => member !== null));
    return container(
      '{',
      '}',
      present.chain((list) => fc.shuffledSubarray(list, { minLength: list.length })),
    );
  };
  const root = fc.oneof({ arbitrary: shaped(OUR_PLACES), weight: 12 }, fc.constant(''));
  return saved(
    fc.tuple(gap, root, gap).map((parts) => parts.join('')),
    comments,
  );
}

export function tomlConfig(): fc.Arbitrary<string> {
  const gap = fc.constantFrom('\n', '\n\n', '\n\n\n', ' # why\n', '\n# [mcp_servers.taskbell]\n', '\n  ');
  const top = fc.subarray([
    'model = "o"',
    "notify = [\n  'say', # loud\n]",
    'text = """\n[mcp_servers.taskbell]\n"""',
    'n = 1_000',
  ]);
  const others = ['[tui]\nx = 1979-05-27T07:32:00Z', '[[skills]]\nname = "家"', '[projects."/a b"]'];
  const servers = fc.constantFrom<[string[], string[]]>(
    [[], []],
    [[], ['[mcp_servers.other]\ncommand = "x"']],
    [[], ['[mcp_servers]\nother = { command = "x" }']],
    [[], ['[mcp_servers.taskbell]\ncommand = "mine"']],
    [['mcp_servers.other.command = "x"'], []],
    [['mcp_servers = { other = { command = "x" } }'], []],
  );
  const text = fc
    .tuple(top, servers, fc.shuffledSubarray(others), fc.nat(3), fc.infiniteStream(gap), fc.boolean(), fc.boolean())
    .map(([keys, [serverKeys, serverTables], tables, at, gaps, opensBlank, endsBare]) => {
      const blocks = [...keys, ...serverKeys, ...tables.toSpliced(at, 0, ...serverTables)];
      const body = (opensBlank ? '\n' : '') + blocks.map((block) => block + gaps.next().value).join('');
      return endsBare ? body.trimEnd() : body;
    });
  return saved(text, true);
}

function saved(text: fc.Arbitrary<string>, mayHaveBom: boolean): fc.Arbitrary<string> {
  return fc
    .tuple(text, fc.constantFrom('\n', '\r\n'), fc.boolean())
    .map(([body, lineEnd, bom]) => (bom && mayHaveBom ? '\uFEFF' : '') + body.replaceAll('\n', lineEnd));
}
