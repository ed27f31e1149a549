import type { ComponentChildren, VNode } from 'preact';

/** The marks are drawn here, so that no font has to have them. */
const MARKS = {
  good: 'M7 12.5l3.5 3.5L17 9',
  stop: 'M8.5 8.5l7 7m0-7l-7 7',
  late: 'M12 7v5.5l3.5 2',
  alert: 'M12 7.5v5.5m0 3.5v.01',
  lock: 'M8 11.5h8v5H8zm1.5 0V9.5a2.5 2.5 0 0 1 5 0v2',
};

export type Mark = keyof typeof MARKS;

interface NoticeProps {
  mark: Mark;
  title: string;
  children?: ComponentChildren;
}

/** A whole screen that says one thing. */
export function Notice({ mark, title, children }: NoticeProps): VNode {
  return (
    <section class="notice" role="status">
      <svg class={`mark ${mark}`} viewBox="0 0 24 24" aria-hidden="true">
        <path d={MARKS[mark]} />
      </svg>
      <h1>{title}</h1>
      {children}
    </section>
  );
}
