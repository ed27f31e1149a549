// Runs secretlint's rules without its engine, which is asynchronous and obeys `secretlint-disable` comments in the text.
import type * as preset from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Span } from './finding';

/** The tokens that secretlint knows in `content`. */
export function lintSecrets(content: string): Span[] {
  // Loaded here, since the hook would pay for an import before every shell command.
  const { rules }: typeof preset = require('@secretlint/secretlint-rule-preset-recommend');
  const spans: Span[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => () => ({ message: '', messageId: '', data: undefined }),
    report: ({ range: [start, end] }) => spans.push({ start, end }),
    ignore: () => {},
  };
  const source = sourceOf(content);
  for (const rule of rules) {
    if (rule.meta.type === 'scanner') void rule.create(context, {}).file?.(source);
  }
  return spans;
}

function sourceOf(content: string): SecretLintSourceCode {
  const origin = { line: 1, column: 0 };
  return {
    content,
    contentType: 'text',
    hasBOM: false,
    filePath: undefined,
    physicalFilePath: undefined,
    ext: '',
    getFilePath: () => undefined,
    getPhysicalFilePath: () => undefined,
    locationToRange: () => [0, 0],
    rangeToLocation: () => ({ start: origin, end: origin }),
    positionToIndex: () => 0,
    indexToPosition: () => origin,
  };
}
