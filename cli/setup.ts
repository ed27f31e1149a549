import { type Command, Option } from 'commander';
import { UserError } from '../core/errors';
import { problemsOf, surveyAgents } from '../core/install/agents';
import { fromHome, taskbellCommand } from '../core/install/command-name';
import { addToPath, pathOffer } from '../core/install/path-command';
import {
  applySetup,
  OutdatedPlan,
  planSetup,
  type SetupChoices,
  type SetupPlan,
  type SetupResult,
} from '../core/install/setup';
import { type Machine, thisMachine } from '../core/machine';
import { pathsOf } from '../core/paths';
import { PHONE_KINDS } from '../core/settings/keys';
import { readSettings } from '../core/settings/settings';
import { describeAgents, parseAgentList, reportProblems } from './install-report';
import { isInteractive } from './keyboard';
import { showPairing } from './pairing-step';
import { askChoices, confirmPlan, offerPath, tryOut } from './setup-prompts';

interface SetupFlags extends SetupChoices {
  addToPath?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

/** Settings that the user may expect set-up to pick up from the environment. */
const PAIRING_KEYS = ['NTFY_SERVER', 'NTFY_TOPIC', 'NTFY_TOKEN'];

export function addSetup(program: Command): void {
  program
    .command('setup')
    .description('install the runtime, pair your phone and register your agents')
    .option('--agents <ids>', 'agents to register, separated by commas (default: those detected)', parseAgentList)
    .option('--ntfy <topic>', 'auto for a random topic, off for no phone, or a topic of your own')
    .option('--server <url>', 'your own ntfy server')
    .addOption(new Option('--phone <kind>', 'which phone you have').choices(PHONE_KINDS))
    .option('--approvals', 'ask you before agents run risky commands')
    .option('--no-approvals', 'leave commands to each agent')
    .option('--add-to-path', 'put taskbell on PATH')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('-y, --yes', 'ask nothing')
    .action(setup);
}

/** With --yes nobody has seen the plan, so it can be made again after another set-up has got in first. */
function setup(flags: SetupFlags): Promise<void> {
  return planAndApply(flags).catch((error: unknown) => {
    if (flags.yes && error instanceof OutdatedPlan) return setup(flags);
    throw error;
  });
}

async function planAndApply({ addToPath: wantsPath, dryRun, yes, ...given }: SetupFlags): Promise<void> {
  const machine = thisMachine();
  // A mistake in a flag is told before the first question.
  let plan = planSetup(machine, given);
  if (dryRun) {
    console.log([...describePlan(plan, machine, true), '', 'This was a dry run: nothing has changed.'].join('\n'));
    return reportProblems(problemsOf(plan.agents));
  }
  if (!yes) {
    if (!isInteractive())
      throw new UserError('Set-up has questions, and this is not a terminal. Add --yes to take the defaults.');
    plan = planSetup(machine, await askChoices(machine, given));
    await confirmPlan(describePlan(plan, machine, false));
  }

  const result = applySetup(machine, { bundles: __dirname, inEditor: 'electron' in process.versions }, plan);
  if (yes) console.log(describeAgents(result.agents, machine, 'done').join('\n') || 'No agent was registered.');
  const offer = pathOffer(machine);
  const isAdded = offer && (wantsPath || (!yes && (await offerPath(offer, machine))));
  if (isAdded) addToPath(machine, offer);
  const isNewPairing = ['NTFY_TOPIC', 'NTFY_SERVER', 'PHONE_OS'].some((name) => name in plan.settings);
  if (!yes) await tryOut(machine, isNewPairing);
  else if (isNewPairing) showPairing(readSettings(pathsOf(machine).config));

  const pathStep = isAdded && offer.kind === 'profile' ? ['Open a new terminal to have taskbell on PATH.'] : [];
  console.log(closingLines(machine, plan, { ...result, nextSteps: [...result.nextSteps, ...pathStep] }).join('\n'));
  reportProblems(result.problems);
}

function describePlan(plan: SetupPlan, machine: Machine, detail: boolean): string[] {
  const paths = pathsOf(machine);
  const keys = Object.entries(plan.settings).map(([name, value]) => (value === null ? `no ${name}` : name));
  return [
    'TaskBell',
    `  install ${fromHome(paths.data, machine)}`,
    ...(keys.length > 0 ? [`  save    ${fromHome(paths.config, machine)} (${keys.join(', ')})`] : []),
    ...describeAgents(plan.agents, machine, 'planned', detail),
  ];
}

function closingLines(machine: Machine, plan: SetupPlan, result: SetupResult): string[] {
  const taskbell = taskbellCommand(machine);
  const { config } = pathsOf(machine);
  const settings = readSettings(config);
  const others = surveyAgents(machine).filter(
    ({ id, detected }) => detected && !plan.agents.some((agent) => agent.id === id),
  );
  const unsaved = PAIRING_KEYS.filter((name) => machine.env[name] && settings.sourceOf(name) === 'default');
  const state = `Approvals are ${plan.approvals ? 'on' : 'off'}, and ${settings.get('NTFY_TOPIC') ? 'pings go to your ntfy topic' : 'no phone is paired'}.`;
  const verdict =
    result.problems.length > 0
      ? 'TaskBell is partly set up.'
      : result.changed
        ? 'TaskBell is set up.'
        : 'TaskBell was set up already.';
  return [
    '',
    `${verdict} ${state}`,
    ...(plan.settings.NTFY_TOKEN === null ? ['The saved token was for the old server, so it has been removed.'] : []),
    ...unsaved.map(
      (name) => `Agents do not see ${name} from your environment. To use it, put it in ${fromHome(config, machine)}.`,
    ),
    ...(plan.agents.length === 0 && others.length === 0
      ? [`No agent was found. Name yours: ${taskbell} setup --agents ID`]
      : []),
    ...(others.length > 0
      ? [`Also found, and not registered: ${taskbell} setup --agents ${others.map(({ id }) => id).join(',')}`]
      : []),
    `To check every link: ${taskbell} doctor`,
    ...(result.nextSteps.length > 0
      ? ['', 'Left for you to do:', ...result.nextSteps.map((step, at) => `  ${at + 1}. ${step}`)]
      : []),
  ];
}
