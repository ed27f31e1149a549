import type { Answer } from '../../core/requests/outcome';
import type { Draft } from './draft';

export interface FormProps {
  draft: Draft;
  /** Nothing can be sent, and the buttons show it. Typing goes on. */
  guarded: boolean;
  /** Why this surface offers no Approve. */
  noApprove?: string;
  onDraft: (draft: Draft) => void;
  onAnswer: (answer: Answer) => void;
}
