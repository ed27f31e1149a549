import * as z from 'zod/mini';

/** What a hook, MCP server or command says about itself. */
export const Source = z.object({
  /** An adapter's id, or `cli`, `editor` or `mcp` for callers that are no known agent. */
  agent: z.string(),
  agentName: z.string(),
  cwd: z.string(),
  sessionId: z.optional(z.string()),
  sessionTitle: z.optional(z.string()),
  /** The agent's own record of the conversation, for what no hook reports. */
  transcript: z.optional(z.string()),
  /** The agent's own process, where it is known. The session ends with it. */
  pid: z.optional(z.int().check(z.positive())),
  /** Where the agent runs: the caller's ancestors, nearest first, and its desktop and terminal variables. */
  terminal: z.optional(
    z.object({
      pids: z.array(z.int()),
      variables: z.record(z.string(), z.string()),
      tty: z.optional(z.string()),
      /** PATH, from a command that a person runs and never from an agent. */
      path: z.optional(z.string()),
    }),
  ),
});
export type Source = z.infer<typeof Source>;

/** A source, with what the hub adds so that a person can tell sessions apart. */
export const Origin = z.extend(Source, { project: z.string(), branch: z.optional(z.string()), host: z.string() });
export type Origin = z.infer<typeof Origin>;

/** Settings that hold for one request or ping, as written in the caller's environment. */
export const Overrides = z.record(z.string(), z.string());
export type Overrides = z.infer<typeof Overrides>;
