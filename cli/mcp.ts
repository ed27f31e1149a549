import { createRequire } from 'node:module';
import type { Command } from 'commander';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('run the MCP server on stdio')
    // The server is a bundle of its own, so that other commands do not load the SDK.
    .action(() => void createRequire(__filename)('./mcp.cjs'));
}
