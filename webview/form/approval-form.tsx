import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { canGrant } from '../../core/requests/answers';
import type { Origin } from '../../core/requests/origin';
import type { ApprovalBody } from '../../core/requests/request';
import { wordsFor } from '../../core/requests/subject';
import { visibleCommand, visibleText } from '../../core/text';
import { Button, onSendKeys, SEND_KEYS, TextField } from './controls';
import type { FormProps } from './form-props';
import { SubjectBlock } from './subject-block';

type Props = FormProps & { id: string; body: ApprovalBody; origin: Origin };

/** The command has no scroll bar of its own, so the buttons come only after its last character. */
export function ApprovalForm({ id, body, origin, draft, guarded, noApprove, onDraft, onAnswer }: Props): VNode {
  const command = useMemo(() => visibleCommand(body.command), [body]);
  const isPlan = body.subject?.type === 'plan';
  const field = useRef<HTMLTextAreaElement>(null);
  const hasReason = draft.reason !== undefined;
  const hadReason = useRef(hasReason);
  useLayoutEffect(() => {
    if (hasReason && !hadReason.current) field.current?.focus();
    hadReason.current = hasReason;
  }, [hasReason]);
  const deny = (): void => {
    if (!guarded) onAnswer({ status: 'denied', reason: draft.reason?.trim() || undefined });
  };

  return (
    <div class="form">
      <p class="prompt" id={`${id}-prompt-0`}>
        {wordsFor(body).ask} It {visibleText(body.reason)}.
      </p>
      {!isPlan && <pre class="code command">{command}</pre>}
      {body.subject?.content ? <SubjectBlock subject={body.subject} /> : undefined}
      <p class="hint folder">in {visibleCommand(origin.cwd)}</p>
      {noApprove && <p class="problem">{noApprove}</p>}
      <div class="actions">
        {!noApprove && (
          <Button look="primary" guarded={guarded} onPress={() => onAnswer({ status: 'approved', scope: 'once' })}>
            Approve
          </Button>
        )}
        <Button guarded={guarded} onPress={deny}>
          Deny
        </Button>
        {!noApprove && !body.subject && canGrant(origin) && (
          <Button
            guarded={guarded}
            title="Approve this exact command, in this folder, until the agent's session ends"
            onPress={() => onAnswer({ status: 'approved', scope: 'session' })}
          >
            This session
          </Button>
        )}
        <Button
          look="quiet"
          guarded={guarded}
          expanded={hasReason}
          onPress={() => onDraft({ ...draft, reason: hasReason ? undefined : '' })}
        >
          {isPlan ? 'Send back with a comment…' : 'Deny with a reason…'}
        </Button>
      </div>
      {hasReason && (
        <div class="form" onKeyDown={onSendKeys(deny)}>
          <TextField
            field={field}
            label="Reason for the denial"
            placeholder="Tell the agent what to do instead"
            value={draft.reason ?? ''}
            onText={(reason) => onDraft({ ...draft, reason })}
          />
          <div class="actions">
            <Button guarded={guarded} onPress={deny}>
              {isPlan ? 'Send back' : 'Send denial'}
            </Button>
            <span class="hint keys">{SEND_KEYS}</span>
          </div>
        </div>
      )}
    </div>
  );
}
