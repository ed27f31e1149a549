import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PairLink } from '../core/page/link';
import { Button } from '../webview/form/controls';
import { Notice } from './notice';
import { keySlot } from './storage';

/** Anyone who knows the topic can make such a link, so it replaces a key only on the user's word. */
export function Pairing({ link }: { link: PairLink }): VNode {
  const slot = keySlot(link);
  const save = (): 'paired' | 'blocked' => (slot.write(link.key) ? 'paired' : 'blocked');
  const [state, setState] = useState<'paired' | 'blocked' | 'asking'>(() =>
    (slot.read() ?? link.key) === link.key ? save() : 'asking',
  );
  switch (state) {
    case 'paired':
      return (
        <Notice mark="good" title="This browser is paired">
          <p>
            It can now open your encrypted cards. If the ntfy app opens links in another browser, pair that one too.
          </p>
        </Notice>
      );
    case 'blocked':
      return (
        <Notice mark="alert" title="This browser cannot keep the key">
          <p>Allow site data for this page, then open the key link again.</p>
        </Notice>
      );
    case 'asking':
      return (
        <Notice mark="lock" title="Replace this browser’s key?">
          <p>
            It holds another key for this topic. Go on only if you have just taken this link from your own computer.
          </p>
          <Button onPress={() => setState(save())}>Replace the key</Button>
        </Notice>
      );
  }
}
