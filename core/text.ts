// The two patterns stand inside their functions: building them takes a hook longer than all else in this file.

/** A command as it is shown for approval: each hidden character is spelled out, and line breaks stay. */
export function visibleCommand(command: string): string {
  // Characters that draw nothing or move other text: controls, bidirectional marks, fillers, odd spaces.
  return command.replace(/(?![\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu, spellOut);
}

/** Agent prose that is safe to show, also on a terminal. */
export function visibleText(text: string): string {
  // Prose keeps its tabs, its typographic spaces and what emoji and some scripts are joined with.
  return text.replaceAll('\r\n', '\n').replace(/(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, spellOut);
}

function spellOut(character: string): string {
  if (character === '\t') return '⟨TAB⟩';
  return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/** At most `length` UTF-16 units, with a visible cut that splits no character. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The opening words, on one line. */
export function headline(text: string, length: number): string {
  return shorten(visibleText(shorten(text.trimStart(), length * 8).replace(/\s+/g, ' ')).trim(), length);
}

/** "45 s", "12 min", "2 h 5 min". */
export function describeDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ''}`;
}
