import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { NoteLink } from '../core/page/link';
import { Note } from '../core/page/messages';
import { unsealJson } from '../core/sealing/sealing';
import { visibleText } from '../core/text';
import { Hindered } from './obstacles';

/** An encrypted ping. All of it is in the link, so it needs no network. */
export function NoteScreen({ link, pairedKey }: { link: NoteLink; pairedKey: string }): VNode | null {
  const [note, setNote] = useState<Note | 'unreadable'>();
  useEffect(() => {
    const under = { key: pairedKey, subject: link.topic, role: 'note' } as const;
    void unsealJson(under, link.sealed, Note).then((opened) => setNote(opened ?? 'unreadable'));
  }, [link, pairedKey]);
  if (!note) return null;
  if (note === 'unreadable') return <Hindered by="wrong-key" />;
  return (
    <article class="note">
      <p class="hint">{new Date(note.at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}</p>
      <h1 dir="auto">{visibleText(note.title)}</h1>
      <p dir="auto">{visibleText(note.text)}</p>
    </article>
  );
}
