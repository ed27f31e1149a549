/** The switches that widen what the phone gets or can do, each with the warning that goes wherever it is offered. */
export const CONSENTS = {
  SHARE_DIFFS: { label: 'Send edits and plans to the phone', detail: 'The ntfy server can read them.' },
  FOLLOW_UPS: {
    label: 'Take new instructions from the phone',
    detail: 'Anyone who has the topic could then instruct an agent.',
  },
};
