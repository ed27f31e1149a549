// The form knows nothing of the editor. A page that shows it sets the variables listed in form.css.
import type { VNode } from 'preact';
import type { Request } from '../../core/requests/request';
import { ApprovalForm } from './approval-form';
import type { FormProps } from './form-props';
import { QuestionForm } from './question-form';

export function RequestForm({ request, ...form }: FormProps & { request: Request }): VNode {
  const { id, body, origin } = request;
  return body.kind === 'approval' ? (
    <ApprovalForm {...form} id={id} body={body} origin={origin} />
  ) : (
    <QuestionForm {...form} id={id} body={body} />
  );
}
