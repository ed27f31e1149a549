import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { choiceProblem } from '../../core/requests/answers';
import type { Question, QuestionBody } from '../../core/requests/request';
import { visibleText } from '../../core/text';
import { ContextBlock } from './context-block';
import { Button, onSendKeys, SEND_KEYS, TextField } from './controls';
import { choicesOf, isTypedIgnored, type Reply, replyAt } from './draft';
import type { FormProps } from './form-props';

type Props = FormProps & { id: string; body: QuestionBody };

export function QuestionForm({ id, body, draft, guarded, onDraft, onAnswer }: Props): VNode {
  const { questions, context } = body;
  const form = useRef<HTMLDivElement>(null);
  const [triedToSend, setTriedToSend] = useState(false);
  const answers = questions.map((question, index) => choicesOf(question, replyAt(draft, index)));
  const problems = questions.map((question, index) => problemOf(question, answers[index] ?? []));
  const isOneClick = questions.length === 1 && !questions[0]?.multiSelect;
  const hasSend = !isOneClick || questions[0]?.allowFreeText;

  const send = (): void => {
    if (guarded || !hasSend) return;
    const unfinished = problems.findIndex(Boolean);
    if (unfinished < 0) return onAnswer({ status: 'answered', answers });
    setTriedToSend(true);
    form.current?.querySelectorAll('.question')[unfinished]?.querySelector<HTMLElement>('input, textarea')?.focus();
  };
  const dismiss = (
    <span class="aside">
      <Button
        look="quiet"
        guarded={guarded}
        title={body.followUp ? 'Leave the session as it is' : 'Tell the agent that you will not answer'}
        onPress={() => onAnswer({ status: 'dismissed' })}
      >
        Dismiss
      </Button>
    </span>
  );
  const contextBlock = context ? <ContextBlock text={context} /> : undefined;

  return (
    <div class="form" ref={form} onKeyDown={onSendKeys(send)}>
      {questions.length > 1 && contextBlock}
      {questions.map((question, index) => {
        const promptId = `${id}-prompt-${index}`;
        const reply = replyAt(draft, index);
        const onReply = (next: Reply): void => onDraft({ replies: { ...draft.replies, [index]: next } });
        return (
          <div class="question" key={promptId} role="group" aria-labelledby={promptId}>
            <p class="prompt" id={promptId} dir="auto">
              {visibleText(question.question)}
            </p>
            {questions.length === 1 && contextBlock}
            {isOneClick ? (
              <div class="options">
                {question.options.map((option) => (
                  <Button
                    key={option}
                    guarded={guarded}
                    onPress={() => onAnswer({ status: 'answered', answers: [[option]] })}
                  >
                    {visibleText(option)}
                  </Button>
                ))}
                {!hasSend && dismiss}
              </div>
            ) : (
              <OptionList name={promptId} question={question} reply={reply} onReply={onReply} />
            )}
            {question.allowFreeText && (
              <TypedAnswer isNext={Boolean(body.followUp)} question={question} reply={reply} onReply={onReply} />
            )}
            {triedToSend && problems[index] && (
              <p class="problem" role="alert">
                {problems[index]}
              </p>
            )}
          </div>
        );
      })}
      {hasSend && (
        <div class="actions">
          <Button look="primary" guarded={guarded} onPress={send}>
            Send
          </Button>
          <span class="hint keys">{SEND_KEYS}</span>
          {dismiss}
        </div>
      )}
    </div>
  );
}

function problemOf(question: Question, chosen: string[]): string | undefined {
  return chosen.length === 0 ? 'This question needs an answer.' : choiceProblem(question, chosen);
}

interface ReplyProps {
  question: Question;
  reply: Reply;
  onReply: (reply: Reply) => void;
}

function OptionList({ name, question, reply, onReply }: ReplyProps & { name: string }): VNode {
  const pick = (option: string, checked: boolean): void => {
    const others = question.multiSelect ? reply.picked.filter((other) => other !== option) : [];
    onReply({ ...reply, picked: checked ? [...others, option] : others });
  };
  return (
    <div class="choices">
      {question.options.map((option) => (
        <label class="choice" key={option}>
          <input
            type={question.multiSelect ? 'checkbox' : 'radio'}
            name={name}
            checked={reply.picked.includes(option)}
            onChange={(event) => pick(option, event.currentTarget.checked)}
          />
          <span dir="auto">{visibleText(option)}</span>
        </label>
      ))}
    </div>
  );
}

function TypedAnswer({ question, reply, isNext, onReply }: ReplyProps & { isNext: boolean }): VNode {
  const other = question.multiSelect ? 'Add your own' : 'Or type your own answer';
  const prompt = question.options.length > 0 ? other : isNext ? 'Type the next instruction' : 'Type your answer';
  return (
    <TextField
      label={prompt}
      placeholder={prompt}
      value={reply.typed}
      ignored={isTypedIgnored(question, reply)}
      onText={(typed) => onReply({ typed, picked: question.multiSelect ? reply.picked : [] })}
    />
  );
}
