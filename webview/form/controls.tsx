import type { ComponentChildren, Ref, VNode } from 'preact';

interface ButtonProps {
  look?: 'primary' | 'secondary' | 'quiet';
  guarded?: boolean;
  title?: string;
  /** For a button that opens a field. */
  expanded?: boolean;
  onPress: () => void;
  children: ComponentChildren;
}

/** Guarded by `aria-disabled`, since a button that is `disabled` for a moment loses the keyboard's focus. */
export function Button({ look = 'secondary', guarded, title, expanded, onPress, children }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={`button ${look}`}
      title={title}
      aria-disabled={guarded}
      aria-expanded={expanded}
      onKeyDown={(event) => {
        // A key that is held down would press the button as soon as its guard ends.
        if (event.repeat && event.key === 'Enter') event.preventDefault();
      }}
      onClick={() => guarded || onPress()}
    >
      {children}
    </button>
  );
}

interface TextFieldProps {
  label: string;
  placeholder: string;
  value: string;
  ignored?: boolean;
  field?: Ref<HTMLTextAreaElement>;
  onText: (text: string) => void;
}

export function TextField({ label, placeholder, value, ignored, field, onText }: TextFieldProps): VNode {
  return (
    <textarea
      ref={field}
      class={ignored ? 'field ignored' : 'field'}
      rows={1}
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onInput={(event) => onText(event.currentTarget.value)}
    />
  );
}

export const SEND_KEYS = navigator.userAgent.includes('Macintosh') ? '⌘Enter' : 'Ctrl+Enter';

/** A key handler for the keys that send a form. */
export function onSendKeys(send: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.repeat || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    send();
  };
}
