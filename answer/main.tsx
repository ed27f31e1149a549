import { render, type VNode } from 'preact';
import { readLink } from '../core/page/link';
import { DeskChannel } from './desk-channel';
import { NoteScreen } from './note-screen';
import { Hindered } from './obstacles';
import { Pairing } from './pairing';
import { PhoneChannel } from './phone-channel';
import { RequestScreen } from './request-screen';
import { keySlot } from './storage';
import { Visit } from './visit';

const root = document.body.appendChild(document.createElement('main'));

/** A browser may open the next card's link in this same tab. Nothing of the last request is carried over. */
function show(): void {
  const fragment = location.hash.slice(1);
  // A key must not stay in the address bar.
  if (fragment.startsWith('k.')) history.replaceState(null, '', location.pathname);
  render(null, root);
  render(screenFor(fragment), root);
}

function screenFor(fragment: string): VNode {
  if (window.top !== window) return <Hindered by="framed" />;
  if (!isSecureContext) return <Hindered by="insecure" />;
  const link = readLink(fragment);
  if (!link) return <Hindered by={fragment ? 'damaged' : 'no-link'} />;
  if (link.kind === 'desk') return <RequestScreen visit={new Visit(link.id, new DeskChannel(link))} />;
  if (link.kind === 'pair') return <Pairing link={link} />;
  const pairedKey = keySlot(link).read();
  if (link.kind === 'note')
    return pairedKey ? <NoteScreen link={link} pairedKey={pairedKey} /> : <Hindered by="no-key" />;
  const key = link.key || pairedKey;
  if (!key) return <Hindered by="no-key" />;
  const visit = new Visit(`${link.id} ${link.digest}`, new PhoneChannel(link, key));
  return <RequestScreen visit={visit} isSuspect={Boolean(link.key && pairedKey)} />;
}

addEventListener('hashchange', show);
show();
