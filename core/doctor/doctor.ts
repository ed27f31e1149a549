import { checkBanners } from '../desktop/check';
import { messageOf } from '../errors';
import { taskbellCommand } from '../install/command-name';
import type { Machine } from '../machine';
import { pathsOf } from '../paths';
import { checkServer } from '../phone/check-server';
import type { Overrides } from '../requests/origin';
import { readSettings } from '../settings/settings';
import { checkAgents } from './agent-checks';
import type { Examination, Finding, Section } from './finding';
import { checkHub, checkRuntime } from './runtime-checks';
import { scrubberOf } from './scrub';
import { checkSettings } from './settings-checks';
import { explainSilences } from './silences';

type Check = (examination: Examination) => Finding[] | Promise<Finding[]>;

const CHECKS: [title: string, check: Check][] = [
  ['Runtime', checkRuntime],
  ['Settings', checkSettings],
  ['Agents', checkAgents],
  ['Hub', checkHub],
  ['Phone', checkPhone],
  ['Banners', checkDesktop],
  ['Last silences', explainSilences],
];

/** Tries every link from each agent to the phone. It sends nothing, and what it returns is safe to paste in public. */
export function runDoctor(machine: Machine, { overrides }: { overrides?: Overrides } = {}): Promise<Section[]> {
  const settings = readSettings(pathsOf(machine).config, overrides);
  const examination = { machine, settings, taskbell: taskbellCommand(machine) };
  const scrub = scrubberOf(examination);
  return Promise.all(
    CHECKS.map(async ([title, check]) => {
      const findings = await Promise.resolve(examination)
        .then(check)
        .catch((error: unknown): Finding[] => [
          { state: 'failed', text: `This could not be checked: ${messageOf(error)}` },
        ]);
      return {
        title,
        findings: findings.map(({ state, text, fix }) => ({ state, text: scrub(text), fix: fix && scrub(fix) })),
      };
    }),
  );
}

async function checkPhone({ settings, taskbell }: Examination): Promise<Finding[]> {
  const { state, detail } = await checkServer(settings);
  switch (state) {
    case 'off':
      return [{ state: 'note', text: 'No phone is paired.', fix: `To pair one, run: ${taskbell} pair` }];
    case 'ok':
      return [
        { state, text: detail },
        {
          state: 'note',
          text: 'Only a real tap shows that the phone is subscribed.',
          fix: `Run: ${taskbell} test-ask`,
        },
      ];
    case 'low':
      return [{ state: 'warning', text: detail }];
    case 'failed':
      return [{ state, text: detail }];
  }
}

function checkDesktop({ machine, taskbell }: Examination): Finding[] {
  const check = checkBanners(machine);
  switch (check.state) {
    case 'ready':
      return [{ state: 'ok', text: `Shown by ${check.detail}. To see one, run: ${taskbell} test-notify` }];
    case 'no-desktop':
      return [{ state: 'note', text: `None: ${check.detail}.` }];
    case 'limited':
    case 'missing':
      return [{ state: check.state === 'missing' ? 'failed' : 'warning', text: `${check.detail}.`, fix: check.cure }];
  }
}
