import assert from 'node:assert/strict';
import { lstatSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { UserError } from '../../core/errors';
import { GATE_KEYS } from '../../core/settings/keys';
import { agentOverrides, commandOverrides } from '../../core/settings/overrides';
import { saveSettings } from '../../core/settings/save';
import { readSettings, Settings } from '../../core/settings/settings';
import { createSandbox } from '../rig/sandbox';

const settingsOf = (text: string, overrides = {}) => new Settings('config', text, overrides);

describe('settings', () => {
  it('reads a file as people save it', () => {
    const settings = settingsOf(
      '\uFEFFgate_all=Yes\r\n# note\r\n\r\nexport GATE_TIMEOUT = \'90\' # short\r\nPHONE_OS=" iOS "\r\n',
    );
    assert.deepEqual(
      [settings.get('GATE_ALL'), settings.get('GATE_TIMEOUT'), settings.get('PHONE_OS')],
      [true, 90, 'ios'],
    );
    assert.deepEqual(settings.problems(), []);
  });

  it('names an invalid key and its cure, without its value, and keeps the gate keys apart', () => {
    const settings = settingsOf('GATE_TIMEOUT=3541\nNTFY_TOPIC="my secret"\nNOTIFY_DONE=maybe');
    assert.deepEqual(settings.problems(GATE_KEYS), [
      'GATE_TIMEOUT in config must be a whole number of seconds from 1 to 3540.',
    ]);
    assert.equal(settings.problems().length, 3);
    assert.doesNotMatch(settings.problems().join(), /secret/);
  });

  it('says so when the file is UTF-16', async () => {
    const sandbox = await createSandbox({ config: false });
    writeFileSync(sandbox.path('config'), '\uFEFFGATE_ALL=1', 'utf16le');
    assert.match(readSettings(sandbox.path('config')).problems(GATE_KEYS).join(), /Save it again as UTF-8/);
  });

  it('gives the saved token only to the server that it was saved with', () => {
    const text = 'NTFY_SERVER=https://push.example.com/\nNTFY_TOKEN=tk_saved';
    assert.equal(settingsOf(text, { NTFY_SERVER: 'https://PUSH.example.com' }).get('NTFY_TOKEN'), 'tk_saved');
    assert.equal(settingsOf(text, { NTFY_SERVER: 'https://other.example.com' }).get('NTFY_TOKEN'), null);
    assert.equal(settingsOf(text, { NTFY_SERVER: 'not an address' }).get('NTFY_TOKEN'), null);
    assert.equal(
      settingsOf('NTFY_TOKEN=tk_saved', { NTFY_SERVER: 'https://other.example.com' }).get('NTFY_TOKEN'),
      null,
    );
  });

  it("lets a command's environment set any key, and an agent's only tighten the gate or change the noise", () => {
    const env = { NTFY_TOPIC: 'theirs', APPROVALS: '0', GATE_ALL: '0', SOUND: '1', TITLE_DONE: 'x', EDITOR: 'vi' };
    assert.deepEqual(Object.keys(commandOverrides(env)), [
      'NTFY_TOPIC',
      'APPROVALS',
      'GATE_ALL',
      'SOUND',
      'TITLE_DONE',
    ]);
    assert.deepEqual(agentOverrides(env), { SOUND: '1' });
    assert.deepEqual(agentOverrides({ GATE_ALL: 'On' }), { GATE_ALL: '1' });
  });
});

describe('saving settings', () => {
  it('changes only the named keys, and keeps comments, line ends, a link and privacy', async () => {
    const sandbox = await createSandbox({ config: false });
    const real = sandbox.write('dotfiles/config', '\uFEFFpings=0 # quiet\r\n# SOUND=1\r\nBELL=1\r\nAUDIBLE=1');
    symlinkSync(real, sandbox.path('config'));
    saveSettings(sandbox.path('config'), { PINGS: '1', BELL: null, AUDIBLE: '1', SOUND: '0' });
    assert.equal(sandbox.read(real), '\uFEFFPINGS="1" # quiet\r\n# SOUND=1\r\nAUDIBLE=1\r\nSOUND="0"\r\n');
    assert.ok(lstatSync(sandbox.path('config')).isSymbolicLink());
    assert.equal(statSync(real).mode & 0o777, 0o600);
  });

  it('reads back what was saved, or refuses it and changes nothing', async () => {
    const file = (await createSandbox({ config: false })).path('config');
    const text = fc
      .string({ unit: fc.constantFrom(...'an"\'`\\#$= {\n'.split('')), minLength: 1, maxLength: 8 })
      .filter((value) => value === value.trim());
    let expected: string | undefined;
    saveSettings(file, { TITLE_DONE: (expected = 'first'), MESSAGE_DONE: 'kept' });
    const property = fc.property(text, (value) => {
      try {
        saveSettings(file, { TITLE_DONE: value });
        expected = value;
      } catch (error) {
        assert.ok(error instanceof UserError);
      }
      assert.deepEqual(readSettings(file).event('done'), { enabled: true, title: expected, message: 'kept' });
    });
    fc.assert(property, { seed: 3, numRuns: 400 });
  });
});
