import type { Finding, Section } from './finding';

const LABELS: Record<Finding['state'], string> = { ok: 'ok', note: '', warning: 'WARN', failed: 'FAIL' };

/** Plain text, for a terminal, the editor's output or a bug report. */
export function formatReport(sections: Section[]): string {
  const linesOf = ({ state, text, fix }: Finding): string[] => [
    `  ${LABELS[state].padEnd(4)}  ${text}`,
    ...(fix ? [`        → ${fix}`] : []),
  ];
  const blocks = sections.map(({ title, findings }) => [title, ...findings.flatMap(linesOf)].join('\n'));
  const failures = count(sections, 'failed');
  const warnings = count(sections, 'warning');
  const broken = failures === 0 ? 'Nothing is broken' : failures === 1 ? '1 check failed' : `${failures} checks failed`;
  return [
    ...blocks,
    `${broken}${warnings === 0 ? '' : warnings === 1 ? ', with 1 warning' : `, with ${warnings} warnings`}.`,
  ].join('\n\n');
}

export function hasFailures(sections: Section[]): boolean {
  return count(sections, 'failed') > 0;
}

function count(sections: Section[], state: Finding['state']): number {
  return sections.flatMap(({ findings }) => findings).filter((finding) => finding.state === state).length;
}
