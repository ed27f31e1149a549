import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { approvalOf } from '../rig/fake-hub';
import { startFaultProxy } from '../rig/fault-proxy';
import { listen } from '../rig/loopback';
import { startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs, programPath } from '../rig/programs';
import { APPROVED, openDesk } from './desk';

describe('an https server with its own authority', () => {
  needs('ntfy', 'openssl');

  it('is reached with NODE_EXTRA_CA_CERTS, through HTTPS_PROXY unless NO_PROXY names it', async () => {
    const ntfy = await startNtfy();
    const [desk, phone, front] = await Promise.all([openDesk(ntfy), startPhone(ntfy), startFaultProxy(ntfy.url)]);
    const { sandbox } = desk;
    const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem ${subject}`;
    await sandbox.run(programPath('openssl'), request.split(' '), { cwd: sandbox.home });
    const identity = { key: sandbox.read('key.pem'), cert: sandbox.read('ca.pem') };
    const secure = createSecureServer(identity, (...exchange) => void front.serve(...exchange).catch(() => {}));
    const server = (await listen(secure)).replace('http:', 'https:');

    let tunnels = 0;
    const proxy = createServer().on('connect', ({ headers }, client) => {
      client.on('error', () => {});
      if (headers['proxy-authorization'] !== `Basic ${btoa('me:pw')}`)
        return void client.end('HTTP/1.1 407 No\r\n\r\n');
      tunnels++;
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(connect(Number(new URL(server).port), '127.0.0.1').on('error', () => {})).pipe(client);
    });
    const proxyUrl = await listen(proxy);

    sandbox.writeConfig({ NTFY_SERVER: server, HTTPS_PROXY: proxyUrl });
    const asking = desk.ask(approvalOf());
    const failsWith = (cause: RegExp) =>
      desk.sees(`${cause}`, ({ phone }) => cause.test(phone.pushes[asking.id]?.cause ?? ''));
    await failsWith(/The proxy wants a login/);
    sandbox.writeConfig({ HTTPS_PROXY: proxyUrl.replace('//', '//me:pw@') });
    await failsWith(/Set NODE_EXTRA_CA_CERTS/);
    sandbox.writeConfig({ NODE_EXTRA_CA_CERTS: sandbox.path('ca.pem') });
    const { url, body } = (await phone.nextCard('rm -rf src')).event.actions![0]!;
    await fetch(url.replace(server, ntfy.url), { method: 'POST', body });
    assert.deepEqual(await asking.outcome, APPROVED);
    assert.ok(tunnels >= 2);

    sandbox.writeConfig({ HTTPS_PROXY: sandbox.deadServer, NO_PROXY: '127.0.0.1' });
    await desk.pushIs(desk.ask(approvalOf('rm -rf lib')).id, 'sent');
  });
});
