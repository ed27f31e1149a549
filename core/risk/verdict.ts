import type { Call, Kind } from './call';
import { KINDS } from './kinds/all';
import { secretPrinting } from './kinds/credentials';
import { guardConfig } from './kinds/guard-config';
import { reasonFrom } from './pattern';
import { phraseReason } from './phrases';
import { isRehearsal } from './rehearsal';
import { matchRule, type UserRule } from './user-rules';
import type { Observer } from './walk';

export type Judgement = { action: 'pass' } | { action: 'ask' | 'deny'; kind: string; reason: string };

interface Finding {
  kind: string;
  reason: string;
}

/** Collects what is found in the calls of one command, and weighs it against the user's rules. */
export class Verdict implements Observer {
  private denial: Finding | undefined;
  private readonly findings: Finding[] = [];
  /** Set while walking the words of a wrapper that the user allowed as a whole. */
  private allowedWords: number | undefined;

  constructor(private readonly rules: UserRule[]) {}

  observe(call: Call, inner: () => void, transparent: boolean): boolean {
    const matched = this.rules.flatMap((rule) => {
      const extraWords = matchRule(rule, call);
      return extraWords === undefined ? [] : { rule, extraWords };
    });
    const outer = this.allowedWords;
    const allowances = matched.filter(({ rule }) => rule.action === 'allow').map(({ extraWords }) => extraWords);
    if (outer !== undefined) allowances.push(outer);
    const extraWords = allowances.length > 0 ? Math.min(...allowances) : undefined;
    this.allowedWords = transparent ? extraWords : undefined;
    inner();
    this.allowedWords = outer;

    const secret = reasonIn(secretPrinting, call);
    const shown = secret !== undefined && (call.sink === 'screen' || call.sink === 'file');
    for (const kind of shown ? [...KINDS, secretPrinting] : KINDS) {
      const reason = reasonIn(kind, call);
      if (reason !== undefined && !isAllowed(kind, reason, call, extraWords)) this.add({ kind: kind.name, reason });
    }
    for (const { rule } of matched) {
      const own = { kind: 'user-rule', reason: `matches your ${rule.action} rule on line ${rule.line}` };
      if (rule.action === 'deny') this.denial ??= own;
      if (rule.action === 'ask') this.add(own);
    }
    return secret !== undefined && !shown;
  }

  add(finding: Finding): void {
    this.findings.push(finding);
  }

  judgement(): Judgement {
    if (this.denial) return { action: 'deny', ...this.denial };
    const finding = this.findings.find(({ kind }) => kind === guardConfig.name) ?? this.findings[0];
    return finding ? { action: 'ask', ...finding } : { action: 'pass' };
  }
}

function reasonIn(kind: Kind, call: Call): string | undefined {
  const reason = reasonFrom(kind.rules, call) ?? kind.check?.(call) ?? phraseReason(kind.phrases, call);
  return reason === undefined || isRehearsal(call) ? undefined : reason;
}

/** Words beyond an allow rule's pattern are covered only if they add no danger: `allow git push` leaves out `--force`. */
function isAllowed(kind: Kind, reason: string, call: Call, extraWords: number | undefined): boolean {
  if (extraWords === undefined || kind === guardConfig) return false;
  return reasonIn(kind, { ...call, args: call.args.slice(0, Math.max(0, call.args.length - extraWords)) }) === reason;
}
