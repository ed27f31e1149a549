const IN_THE_PALETTE: Record<string, string> = {
  setup: 'Set Up',
  pair: 'Pair Phone',
  'test-ask': 'Ask Test Question',
  'test-notify': 'Send Test Notification',
};

/** The doctor's cures name terminal commands. Those that the palette has too, with no flag, are named as it does. */
export function withPaletteCures(report: string, taskbell: string): string {
  return Object.entries(IN_THE_PALETTE).reduce(
    (text, [command, title]) => text.replaceAll(`${taskbell} ${command}\n`, `"TaskBell: ${title}"\n`),
    report,
  );
}
