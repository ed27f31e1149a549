import assert from 'node:assert/strict';
import { parse as parseToml } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import type { ConfigEntry } from '../../core/agents/adapter';
import { ADAPTERS } from '../../core/agents/registry';
import {
  allOf,
  type FileEntries,
  hasOurs,
  originalOf,
  withEntries,
  withoutEntries,
} from '../../core/install/config-edit';
import { launcherOf } from '../../core/install/launcher';
import { jsonConfig, tomlConfig } from './config-samples';

const RUNS = { seed: 6, numRuns: 300 };

/** What each adapter puts in each of its files. */
function filesFor(home: string, platform: NodeJS.Platform = 'linux') {
  const machine = { home, platform, host: 'desk', env: {} };
  const setup = { machine, launcher: launcherOf(machine), probe: { exists: () => true, isOnPath: () => true } };
  const [plain, gated] = [false, true].map((approvals) =>
    ADAPTERS.flatMap((adapter) => adapter.entries({ ...setup, approvals })),
  );
  const inFile = (entries: ConfigEntry[], name: string) => entries.filter(({ file }) => file === name);
  return [...new Set(gated!.map(({ file }) => file))].map((file) => ({
    file,
    plain: inFile(plain!, file),
    gated: inFile(gated!, file),
  }));
}

const FILES = [...filesFor('/home/ada'), ...filesFor(`/home/Zoë O'Neil "$x"`), ...filesFor('C:\\Users\\A B', 'win32')];
const ofKind = (prefix: string) => FILES.filter(({ gated }) => gated[0]!.kind.startsWith(prefix));
const fileNamed = (ending: string, files = FILES) => files.find(({ file }) => file.endsWith(ending))!;
const install = (
  text: string | null,
  entries: FileEntries,
  goal: keyof FileEntries = 'gated',
  original = originalOf(text, entries),
) => withEntries(text, entries[goal], entries, original)!;
const plainData = (value: unknown) => structuredClone(value);

const FORMATS = [
  {
    name: 'JSON',
    texts: jsonConfig({ comments: false }),
    files: ofKind('json'),
    parse: (text: string) => JSON.parse(text.trim() || '{}'),
  },
  {
    name: 'JSON with comments',
    texts: jsonConfig({ comments: true }),
    files: ofKind('json'),
    parse: parseWithComments,
  },
  { name: 'TOML', texts: tomlConfig(), files: ofKind('toml'), parse: (text: string) => parseToml(text) },
];

function parseWithComments(text: string) {
  const errors = [];
  const value = parseJsonc(text.replace('\uFEFF', ''), errors, { allowTrailingComma: true, allowEmptyContent: true });
  assert.deepEqual(errors, []);
  return value ?? {};
}

/** Every scalar with its path. List positions are left out, since they shift. */
function leavesOf(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null || value instanceof Date) return [`${path}=${String(value)}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    leavesOf(inner, Array.isArray(value) ? path : `${path}/${key}`),
  );
}

function assertKept(before: unknown, after: unknown, except: RegExp) {
  const kept = leavesOf(after);
  assert.deepEqual(
    leavesOf(before).filter((leaf) => !except.test(leaf) && !kept.includes(leaf)),
    [],
  );
}

for (const { name, texts, files, parse } of FORMATS) {
  describe(`generated ${name} configs`, () => {
    const forAll = (check: (text: string, entries: FileEntries) => void) => () =>
      fc.assert(
        fc.property(texts, fc.nat(files.length - 1), (text, at) => check(text, files[at]!)),
        RUNS,
      );

    it(
      'get every entry and keep all else',
      forAll((text, entries) => {
        const installed = parse(install(text, entries));
        for (const entry of entries.gated) {
          if (entry.kind === 'file') continue;
          const found = entry.path.reduce((value, key) => value?.[key], installed);
          if (entry.kind === 'json-default') assert.notEqual(found, undefined);
          else if (entry.kind !== 'json-item') assert.deepEqual(plainData(found), entry.value);
          else if (found || !entry.onlyIfListed)
            assert.ok(found.some((item) => JSON.stringify(item) === JSON.stringify(entry.value)));
        }
        assertKept(parse(text), installed, /\/taskbell\//);
      }),
    );

    it(
      'are not changed by a second set-up',
      forAll((text, entries) => {
        const installed = install(text, entries);
        assert.equal(install(installed, entries, 'gated', originalOf(installed, entries, text)), installed);
        assert.equal(install(installed, entries), installed, 'with the record lost');
      }),
    );

    it(
      'come back byte for byte, also after approvals were switched',
      forAll((text, entries) => {
        let current = install(text, entries);
        assert.equal(withoutEntries(current, entries, text), text);
        for (const goal of ['plain', 'gated', 'plain'] as const) {
          current = install(current, entries, goal, originalOf(current, entries, text));
          assert.equal(
            /hook\W+[\w-]+\W+gate/.test(current),
            goal === 'gated' && entries.gated.length > entries.plain.length,
          );
          assert.equal(withoutEntries(current, entries, text), text);
        }
      }),
    );

    it(
      'keep an edit made since, and are otherwise as they were',
      forAll((text, entries) => {
        // These are restored from the record, in the file's usual layout.
        fc.pre(!/"mine"|mcp_servers = /.test(text) && leavesOf(parse(text)).length > 0);
        const edit = (config: string) => config.replace(/^\uFEFF?/, name === 'TOML' ? '$&# later\n' : '$& ');
        const result = withoutEntries(edit(install(text, entries)), entries, text)!;
        // A `version` that we added stays for the sake of the user's hooks.
        if (entries.gated.some(({ kind }) => kind === 'json-default') && !('version' in parse(text))) {
          assert.deepEqual(plainData(parse(result)), plainData({ ...parse(text), version: 1 }));
        } else assert.equal(result, edit(text));
      }),
    );

    it(
      'lose our entries and nothing else when the record is lost',
      forAll((text, entries) => {
        const result = withoutEntries(install(text, entries), entries) ?? '';
        assert.equal(hasOurs(result, allOf(entries)), false);
        assert.doesNotMatch(result, /bin\W+taskbell(?! notify)/);
        assertKept(parse(text), parse(result), /taskbell(\/|__|:)|^\/version/);
      }),
    );
  });
}

describe('a config that has changed since set-up', () => {
  const settings = fileNamed('.claude/settings.json');
  const theirs = { type: 'command', command: 'say done' };
  const original = `${JSON.stringify({ model: 'opus', hooks: { Stop: [{ hooks: [theirs] }] } }, null, 2)}\n`;

  it('is cleaned after the agent has rewritten it on one line with sorted keys', () => {
    const sorted = (_key, value) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => a.localeCompare(b)))
        : value;
    for (const entries of [settings, fileNamed('.claude/settings.json', filesFor('C:\\Users\\A B', 'win32'))]) {
      const rewritten = JSON.stringify({ ...JSON.parse(install(original, entries)), added: true }, sorted);
      assert.equal(install(rewritten, entries), rewritten);
      for (const remembered of [original, undefined]) {
        assert.deepEqual(JSON.parse(withoutEntries(rewritten, entries, remembered)!), {
          ...JSON.parse(original),
          added: true,
        });
      }
    }
  });

  it("keeps a handler that the user put in our group, and ours in that group's place", () => {
    const config = JSON.parse(install(original, settings));
    config.hooks.PreToolUse[0].hooks.push(theirs);
    const edited = JSON.stringify(config, null, 2);
    assert.equal(install(edited, settings, 'gated', original), edited);
    assert.deepEqual(JSON.parse(withoutEntries(edited, settings, original)!).hooks.PreToolUse[0].hooks, [theirs]);
  });

  it('goes again if we created it and the agent has only reformatted it', () => {
    for (const entries of [settings, fileNamed('.cursor/hooks.json')]) {
      assert.equal(withoutEntries(JSON.stringify(JSON.parse(install(null, entries))), entries, null), null);
    }
  });

  it('has the entries of a home that has moved replaced, not doubled', () => {
    const moved = fileNamed('.claude/settings.json', filesFor('/home/moved'));
    assert.deepEqual(JSON.parse(install(install(original, moved), settings)), JSON.parse(install(original, settings)));
  });

  it("keeps the version that the user's later hooks need", () => {
    const hooks = fileNamed('.cursor/hooks.json');
    const config = JSON.parse(install(null, hooks));
    config.hooks.stop.push({ command: 'say done' });
    assert.deepEqual(JSON.parse(withoutEntries(JSON.stringify(config), hooks, null)!), {
      version: 1,
      hooks: { stop: [{ command: 'say done' }] },
    });
  });

  it('keeps the tables that the agent added after ours, and drops those under ours', () => {
    const toml = fileNamed('config.toml');
    const later = '\n# Trusted\n[hooks.state."a:0"]\ntrusted_hash = "sha256:1"\n';
    const edited = `${install('model = "o"\n', toml)}\n[mcp_servers.taskbell.tools.ask]\napproval_mode = "approve"\n${later}`;
    assert.equal(install(edited, toml), edited);
    assert.equal(withoutEntries(edited, toml, 'model = "o"\n'), `model = "o"\n${later}`);
  });

  it("gives the user's own TOML server of our name back", () => {
    const toml = fileNamed('config.toml');
    for (const mine of [
      '[mcp_servers.taskbell]\ncommand = "mine"\n',
      'mcp_servers = { other = { command = "x" } }\n',
    ]) {
      const result = withoutEntries(`model = "o"\n${install(mine, toml)}`, toml, mine)!;
      assert.deepEqual(plainData(parseToml(result)), { model: 'o', ...(plainData(parseToml(mine))! as object) });
    }
  });
});

describe('the layout of added entries', () => {
  it('follows the file, and leaves a comment beside its member', () => {
    const entries = [{ kind: 'json-key' as const, file: 'f', path: ['servers', 'ours'], value: { a: 1 } }];
    assert.equal(
      install('{\r\n\t"servers": {\r\n\t\t"x": 1 // mine\r\n\t}\r\n}', { plain: entries, gated: entries }),
      '{\r\n\t"servers": {\r\n\t\t"x": 1, // mine\r\n\t\t"ours": {\r\n\t\t\t"a": 1\r\n\t\t}\r\n\t}\r\n}',
    );
  });

  it('takes a file that we created away again', () => {
    for (const entries of FILES)
      assert.equal(withoutEntries(install(null, entries), entries, null), null, entries.file);
  });
});
