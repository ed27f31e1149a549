import { encode } from 'uqr';
import { KEY_STEP, type PairingGuide } from '../../core/phone/pairing';
import type { PhoneOs } from '../../core/settings/keys';
import { escapeHtml } from '../html';

const PHONE_NAMES: Record<PhoneOs, string> = { android: 'Android phone', ios: 'iPhone' };

/** The iPhone app takes no link, so it gets no QR code. */
export function pairingPage({ steps, link, topic, server, keyLink, warning }: PairingGuide, os: PhoneOs): string {
  return `<main>
<h1>Pair your ${PHONE_NAMES[os]}</h1>
<p class="lead">Pings and questions reach your phone through the free ntfy app. You need no account.</p>
<div class="columns">
<ol>${steps[os].map((step) => `<li>${escapeHtml(step)}</li>`).join('')}</ol>
${os === 'android' && link ? qrCode(link, 'subscribes the ntfy app') : ''}
</div>
<dl>
<dt>Topic</dt><dd><code>${escapeHtml(topic)}</code> <a class="button" href="command:taskbell.copyTopic">Copy Topic</a></dd>
<dt>Server</dt><dd><code>${escapeHtml(server)}</code></dd>
</dl>
${keyLink ? keySection(keyLink) : ''}
<p class="lead">${escapeHtml(warning)}</p>
<h2>Then try it</h2>
<p>Once you have subscribed, ask a test question and answer it on the phone.</p>
<p><a class="button primary" href="command:taskbell.askTestQuestion">Ask a Test Question</a></p>
</main>`;
}

function keySection(keyLink: string): string {
  return `<h2>Give the phone its key</h2>
<div class="columns">
<ol><li>${escapeHtml(KEY_STEP)}</li><li>Without a camera, open <code>${escapeHtml(keyLink)}</code></li></ol>
${qrCode(keyLink, "puts the key in the phone's browser")}
</div>`;
}

/** Black on white in every theme, because some cameras cannot read an inverted code. */
function qrCode(text: string, does: string): string {
  const { size, data } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return `<svg role="img" aria-label="QR code that ${does}" viewBox="0 0 ${size} ${size}" shape-rendering="crispEdges"><rect width="${size}" height="${size}" fill="#fff"/><path d="${squares.join('')}"/></svg>`;
}
