import type { Command } from 'commander';
import { UserError } from '../core/errors';
import { detachedClient } from '../core/hub/detached';
import { thisMachine } from '../core/machine';
import { describeSession } from '../core/requests/wording';
import { headline, visibleText } from '../core/text';

export function addGrants(program: Command): void {
  program
    .command('grants')
    .description('list the commands approved with "This session"')
    .option('--revoke <id>', 'take one back, or "all"')
    .option('--json', 'print JSON')
    .action(grants);
}

async function grants({ revoke, json }: { revoke?: string; json?: boolean }): Promise<void> {
  const hub = detachedClient(thisMachine());
  try {
    const all = (await hub.snapshot()).grants;
    const chosen = all.filter(({ id }) => revoke === undefined || revoke === 'all' || revoke === id);
    if (revoke !== undefined && revoke !== 'all' && chosen.length === 0) {
      throw new UserError('No grant has that id. Run the command without --revoke to list them.');
    }
    if (revoke !== undefined) await Promise.all(chosen.map(({ id }) => hub.call('revoke', { id })));
    const rows = chosen.map(({ id, command, origin }) => ({
      id,
      command,
      cwd: origin.cwd,
      session: describeSession(origin),
    }));
    const lines = rows.map(
      ({ id, command, cwd, session }) =>
        `${revoke === undefined ? '' : 'Revoked '}${id}  ${headline(command, 200)}\n  in ${visibleText(cwd)}, for ${session}`,
    );
    console.log(json ? JSON.stringify(rows, null, 2) : lines.join('\n') || 'No command is approved for a session.');
  } finally {
    hub.dispose();
  }
}
