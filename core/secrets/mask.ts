const SECRET_ASSIGNMENT = /((?:token|password|secret|api_key)=)[\w./+-]{8,}/gi;

/** Prose, context, diffs and output as they may leave the machine. */
export function maskText(text: string): string {
  return text.replace(SECRET_ASSIGNMENT, '$1‹masked›');
}

/** A command as it may leave the machine. With `deskOnly`, no Approve button may stand beside `text`. */
export function maskCommand(command: string, _shell: 'bash' | 'powershell'): { text: string; deskOnly: boolean } {
  const text = maskText(command);
  return { text, deskOnly: text !== command };
}
