import { join } from 'node:path';
import type { Child, Result } from '../child';
import { type ScriptedModel, startModel, type Step } from '../models/scripted-model';
import { needs, programPath } from '../programs';
import type { Sandbox } from '../sandbox';
import { openTerminal, type Terminal } from '../tmux';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { geminiCli } from './gemini-cli';
import { nanocoder } from './nanocoder';
import { opencode } from './opencode';
import type { Recipe } from './recipe';

const RECIPES = { 'claude-code': claudeCode, codex, 'gemini-cli': geminiCli, copilot, opencode, nanocoder };

export type AgentId = keyof typeof RECIPES;

export interface LaunchOptions {
  /** `allow` lets the agent run shell commands unasked; `ask` leaves its own prompts on; `configured` passes no flag. */
  permissions?: 'allow' | 'ask' | 'configured';
  /** A dialog that the terminal UI opens with, and the keys that settle it. */
  first?: { dialog: string; keys: string[] };
  /** In the terminal UI these replace the recipe's own. */
  args?: string[];
  env?: Record<string, string>;
}

/** Like `needs`, for an agent and what it runs on. */
export function needsAgent(id: AgentId): void {
  needs(id, ...(RECIPES[id].needsNode22 ? (['node22'] as const) : []));
}

/** Installs a real agent in the sandbox, talking to a scripted model. Call it before TaskBell's set-up. */
export async function installAgent(sandbox: Sandbox, id: AgentId): Promise<Agent> {
  return new Agent(sandbox, id, await startModel(RECIPES[id]));
}

export class Agent {
  /** The program, and the variables that it needs, for launching it some other way. */
  readonly command: string[];
  readonly env: Record<string, string>;
  private readonly recipe: Recipe;

  constructor(
    private readonly sandbox: Sandbox,
    id: AgentId,
    readonly model: ScriptedModel,
  ) {
    this.recipe = RECIPES[id];
    this.command = [...(this.recipe.needsNode22 ? [programPath('node22')] : []), programPath(id)];
    this.env = {
      SHELL: join(sandbox.bin, 'bash'),
      // Whatever else the agent tries to reach gets nowhere.
      HTTPS_PROXY: sandbox.deadServer,
      NO_PROXY: '127.0.0.1,localhost',
      ...this.recipe.seed(sandbox, model.url),
    };
    sandbox.addToPath(programPath(id));
  }

  /** Runs one headless turn to its end. `results` is what the agent sent back for each tool call. */
  async run(script: Step[], options?: Parameters<Agent['start']>[1]): Promise<Result & { results: string[] }> {
    return { ...(await this.start(script, options).done), results: this.model.results };
  }

  start(script: Step[], options: LaunchOptions & { prompt?: string } = {}): Child {
    const { prompt = 'Do the task', permissions = 'allow', args = [], env } = options;
    const [program, ...rest] = [...this.command, ...this.flagsFor(permissions), ...args];
    this.model.play(script);
    const turn = this.recipe.headless(prompt);
    return this.sandbox.spawn(program!, [...rest, ...turn], { env: { ...this.env, ...env }, input: '' });
  }

  /** Opens the terminal UI, ready for a prompt: give `model.play` a script, then `submit` one. */
  async openTerminal({ permissions = 'ask', args, env, first }: LaunchOptions = {}): Promise<Terminal> {
    const { terminal: ui } = this.recipe;
    if (!ui) throw new Error("This agent's recipe has no terminal UI");
    const command = [...this.command, ...this.flagsFor(permissions), ...(args ?? ui.args)];
    const terminal = await openTerminal(this.sandbox, command, { env: { ...this.env, ...env } });
    if (first) {
      await terminal.waitFor(first.dialog, 60_000);
      await terminal.answerDialog(first.dialog, ...first.keys);
    }
    await terminal.waitFor(ui.ready, 60_000);
    return terminal;
  }

  private flagsFor(permissions: NonNullable<LaunchOptions['permissions']>): string[] {
    return permissions === 'configured' ? [] : this.recipe.permissions[permissions];
  }
}
