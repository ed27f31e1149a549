import { render } from 'preact';
import type { ToView } from '../../core/inbox/messages';
import { Inbox } from './inbox';
import { type EditorApi, InboxStore } from './store';

declare function acquireVsCodeApi(): EditorApi;

const store = new InboxStore(acquireVsCodeApi());
window.addEventListener('message', (event: MessageEvent<ToView>) => {
  // Other frames of the editor can post to this one.
  if (event.origin === window.origin) store.receive(event.data);
});
render(<Inbox store={store} />, document.body);
store.send({ type: 'ready' });
