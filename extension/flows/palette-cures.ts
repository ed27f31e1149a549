const IN_THE_PALETTE: Record<string, string> = {
  setup: 'Set Up',
  pair: 'Pair Phone',
  'test-ask': 'Ask Test Question',
  'test-notify': 'Send Test Notification',
};

/** The doctor's cures name terminal commands. Those that the palette has too, with no flag, are named as it does. */
export function withPaletteCures(report: string): string {
  return report.replace(/(?<=[Rr]un: ).*taskbell(?:\.cmd|\.cjs)?'? ([\w-]+)$/gm, (whole, command: string) => {
    const title = IN_THE_PALETTE[command];
    return title ? `"TaskBell: ${title}"` : whole;
  });
}
