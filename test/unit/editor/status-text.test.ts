import assert from 'node:assert/strict';
import type { Snapshot } from '../../../core/hub/snapshot';
import { statusOf } from '../../../extension/status-text';
import { ORIGIN, yesOrNo } from '../../rig/fake-hub';

const CALM: Snapshot = {
  open: [],
  recent: [],
  sessions: [],
  grants: [],
  phone: { state: 'idle', detail: 'ntfy.example.com', pushes: {} },
};
const request = { id: 'abcdefgh', origin: ORIGIN, body: yesOrNo(), createdAt: 0, expiresAt: 1 };

describe('the status bar item', () => {
  it('counts what waits, lists the oldest and gives the state of the phone', () => {
    const { text, tooltip, isWaiting } = statusOf({ ...CALM, open: Array(10).fill(request) }, undefined, 0);
    assert.deepEqual([text, isWaiting], ['10 waiting', true]);
    assert.match(
      tooltip,
      /^10 waiting for you\n(• Robot · shop: Ship it\?\n){8}• and 2 more\n\nPhone: ready\. ntfy\.example\.com$/,
    );
  });

  it('has an icon for rest, a snooze, a broken phone link and a missing hub', () => {
    const snoozed = { ...CALM, snoozedUntil: 10 };
    const statuses = [
      statusOf(CALM, undefined, 0),
      statusOf(snoozed, undefined, 0),
      statusOf(snoozed, undefined, 10),
      statusOf({ ...CALM, phone: { ...CALM.phone, state: 'failed' } }, undefined, 0),
      statusOf(CALM, 'The hub did not start.', 0),
    ];
    assert.deepEqual(
      statuses.map(({ icon }) => icon),
      ['bell', 'bell-slash', 'bell', 'warning', 'error'],
    );
    assert.ok(statuses.every(({ isWaiting }) => !isWaiting));
  });
});
