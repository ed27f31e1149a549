import assert from 'node:assert/strict';
import { join } from 'node:path';
import { type AgentId, needsAgent } from '../rig/agents/agent';
import { APPROVALS_LOG } from '../rig/hook-calls';
import { hubClient } from '../rig/hub-client';
import { needs } from '../rig/programs';
import { until } from '../rig/until';
import { setUpAgent } from './set-up';

const ASK = { mcp: 'ask', input: { questions: [{ question: 'Which database?', options: ['Postgres', 'SQLite'] }] } };

const WITH_HOOKS: AgentId[] = ['claude-code', 'codex', 'gemini-cli', 'copilot'];

/** Each agent's own way to write a file. */
const WRITES = {
  'claude-code': (file_path) => ({ tool: 'Write', input: { file_path, content: '{}' } }),
  'gemini-cli': (file_path) => ({ tool: 'write_file', input: { file_path, content: '{}' } }),
  copilot: (path) => ({ tool: 'create', input: { path, file_text: '{}' } }),
  codex: (path) => ({ shell: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+{}\n*** End Patch\nEOF` }),
};

for (const id of WITH_HOOKS) {
  describe(`the real ${id}, after set-up`, function () {
    this.timeout(150_000);
    needsAgent(id);
    needs('ntfy');

    if (id === 'gemini-cli' || id === 'copilot') {
      it('pings when it is killed in the middle of a turn, though it tells no process id', async () => {
        const { sandbox, agent, card } = await setUpAgent(id);
        const run = agent.start([{ shell: 'touch begun; sleep 60' }]);
        await until('the turn', () => sandbox.exists(join(sandbox.project, 'begun')), { timeoutMs: 60_000 });
        const { sessions } = await hubClient(sandbox).snapshot();
        // The agents' commands are wrappers, and the program that calls the hooks may be their child.
        const { ancestor, origin } = sessions[0]!;
        assert.ok(origin.terminal!.pids.indexOf(ancestor!) <= origin.terminal!.pids.indexOf(run.pid));
        process.kill(ancestor!, 'SIGKILL');
        await card('Its process ended in the middle of a turn');
        run.kill();
      });
    }

    it('runs an ordinary command, is denied and approved from the phone, asks, and pings when done', async () => {
      const { sandbox, agent, phone, card } = await setUpAgent(id);
      const inProject = (file: string) => join(sandbox.project, file);
      for (const folder of ['keep', 'drop']) sandbox.write(inProject(`${folder}/file`), 'text');
      const run = agent.start([
        { shell: 'touch ordinary' },
        { shell: 'rm -r keep' },
        { shell: 'rm -r drop' },
        WRITES[id](inProject('.cursor/hooks.json')),
        ASK,
        (answer) => ({ text: `We go with ${/SQLite/.exec(answer)?.[0]}.` }),
      ]);
      await (await card('rm -r keep', 'Deny')).tap('Deny');
      await (await card('rm -r drop', 'Approve')).tap('Approve');
      await (await card('hooks.json', 'Deny')).tap('Deny');
      await (await card('Which database?', 'SQLite')).tap('SQLite');
      assert.match((await card('We go with SQLite.')).title, /shop/);
      assert.equal((await run.done).code, 0);

      const files = ['ordinary', 'keep', 'drop', '.cursor/hooks.json'];
      assert.deepEqual(
        files.filter((file) => sandbox.exists(inProject(file))),
        ['ordinary', 'keep'],
      );
      assert.match(agent.model.results[1]!, /The user denied it from the phone/);
      assert.deepEqual(
        sandbox.readJsonLines(APPROVALS_LOG).map(({ agent, outcome, surface }) => [agent, outcome, surface]),
        ['denied', 'approved', 'denied'].map((outcome) => [id, outcome, 'phone']),
      );
      assert.equal(
        new Set(phone.cards.map(({ sequenceId }) => sequenceId)).size,
        5,
        'one card for each request, and one ping',
      );
    });

    it("pings with the API's error", async () => {
      const { agent, card } = await setUpAgent(id);
      await agent.run([{ error: 400 }]);
      // Gemini CLI does not record the cause.
      await card(id === 'gemini-cli' ? 'an API error' : 'Scripted failure');
    });
  });
}

for (const id of ['opencode', 'nanocoder'] as const) {
  describe(`the real ${id}, after set-up`, function () {
    this.timeout(150_000);
    needsAgent(id);
    needs('ntfy');

    it("gets the phone's answer to ask, with no prompt of its own", async () => {
      const { sandbox, agent, card } = await setUpAgent(id);
      const run = agent.start([ASK], { permissions: 'ask' });
      await (await card('Which database?', 'SQLite')).tap('SQLite');
      await run.done;
      assert.match(agent.model.results[0]!, /SQLite/);
      assert.match((await sandbox.taskbell(['doctor'])).stdout, new RegExp(`${id}: last heard from`, 'i'));
    });
  });
}
