import assert from 'node:assert/strict';
import fc from 'fast-check';
import { type Alert, escalate, toastWindow } from '../../../core/attention/escalation';
import type { Signs } from '../../../core/attention/presence';

const NOW = 1_000_000;
const ago = (seconds: number) => NOW - seconds * 1000;
const input = (seconds: number, spot?: string, locked = false): Signs => ({
  locked,
  inputs: [{ at: ago(seconds), spot }],
});

const USER = {
  'there is no sign of the user': { locked: false, inputs: [] },
  'their last input was 60 s ago': input(60, 'agent'),
  'the screen is locked': input(1, 'agent', true),
  'they are looking at the agent': input(20, 'agent'),
  'they have typed at the agent since': input(1, 'agent'),
  'they are present but elsewhere': input(1, 'browser'),
  'their editor is active, at the agent': { locked: false, inputs: [{ at: ago(100), spot: 'agent', ongoing: true }] },
};

const alert = (kind: Alert['kind'], seconds: number, desk: Alert['desk']): Alert => ({
  kind,
  createdAt: ago(seconds),
  desk,
  spot: 'agent',
});
const EVENT = {
  'a new request': alert('request', 2, 'undecided'),
  'a request that they had in view': alert('request', 30, 'spared'),
  'a request with a banner': alert('request', 59, 'shown'),
  'a request as old as PHONE_DELAY': alert('request', 60, 'shown'),
  'a new ping': alert('ping', 2, 'undecided'),
  'a ping that they had in view': alert('ping', 10, 'spared'),
  'an hour-old ping with a banner': alert('ping', 3600, 'shown'),
};

const SETTING = {
  '': {},
  'PHONE_DELAY=0': { phoneDelayMs: 0 },
  'NOTIFY_WHEN_FOCUSED=1': { whenFocused: true },
};

const TABLE: [keyof typeof EVENT, keyof typeof USER, string, (keyof typeof SETTING)?][] = [
  ['a new request', 'they are looking at the agent', 'nothing'],
  ['a new request', 'they have typed at the agent since', 'nothing'],
  ['a new request', 'they are present but elsewhere', 'banner'],
  ['a new request', 'there is no sign of the user', 'banner and phone'],
  ['a new request', 'the screen is locked', 'banner and phone'],
  ['a request that they had in view', 'they are present but elsewhere', 'banner'],
  ['a request with a banner', 'they are present but elsewhere', 'nothing'],
  ['a request with a banner', 'their last input was 60 s ago', 'phone'],
  ['a request as old as PHONE_DELAY', 'they have typed at the agent since', 'phone'],
  ['a new ping', 'they are looking at the agent', 'nothing'],
  ['a new ping', 'their editor is active, at the agent', 'nothing'],
  ['a new ping', 'they have typed at the agent since', 'dropped'],
  ['a new ping', 'they are present but elsewhere', 'banner'],
  ['a new ping', 'there is no sign of the user', 'banner and phone'],
  ['a new ping', 'the screen is locked', 'banner and phone'],
  ['a ping that they had in view', 'they are present but elsewhere', 'nothing'],
  ['a ping that they had in view', 'their last input was 60 s ago', 'banner and phone'],
  ['an hour-old ping with a banner', 'they are present but elsewhere', 'nothing'],
  ['an hour-old ping with a banner', 'they have typed at the agent since', 'dropped'],
  ['an hour-old ping with a banner', 'there is no sign of the user', 'phone'],
  ['a new request', 'they are looking at the agent', 'phone', 'PHONE_DELAY=0'],
  ['a new ping', 'they are present but elsewhere', 'banner and phone', 'PHONE_DELAY=0'],
  ['a new request', 'they are looking at the agent', 'banner', 'NOTIFY_WHEN_FOCUSED=1'],
  ['a new ping', 'they have typed at the agent since', 'banner', 'NOTIFY_WHEN_FOCUSED=1'],
];

describe('escalation', () => {
  for (const [event, user, expected, setting = ''] of TABLE) {
    it(`${event}, when ${user}${setting && `, with ${setting}`}: ${expected}`, () => {
      const due = escalate(
        EVENT[event],
        USER[user],
        { phoneDelayMs: 60_000, whenFocused: false, ...SETTING[setting] },
        NOW,
      );
      const steps = [due.seen && 'dropped', due.desk && 'banner', due.phone && 'phone'].filter(Boolean);
      assert.equal(steps.join(' and ') || 'nothing', expected);
    });
  }

  it('never drops a request, and has it on the phone by PHONE_DELAY, whatever the signs', () => {
    const inputs = fc.array(
      fc.record({ at: fc.nat(NOW), ongoing: fc.boolean(), spot: fc.constantFrom('agent', 'other', undefined) }),
    );
    const signs = fc.record({ locked: fc.boolean(), inputs });
    const rules = fc.record({ phoneDelayMs: fc.nat(600_000), whenFocused: fc.boolean() });
    fc.assert(
      fc.property(signs, rules, fc.constantFrom('undecided', 'spared', 'shown'), (around, given, desk) => {
        const due = escalate(alert('request', given.phoneDelayMs / 1000 + 0.001, desk), around, given, NOW);
        return due.phone && !due.seen;
      }),
      { seed: 7 },
    );
  });

  for (const [window, state, hasDesktop, place, toast] of [
    ['a focused window', { focused: true, remote: false }, true, 'elsewhere', true],
    ['a focused window that the user has left', { focused: true, remote: false }, true, 'away', false],
    ['a window behind others', { focused: false, remote: false }, true, 'elsewhere', false],
    ['a remote window', { focused: false, remote: true }, true, 'away', true],
    ['any window with no desktop', { focused: false, remote: false }, false, 'away', true],
  ] as const) {
    it(`${window} gets ${toast ? 'a toast' : 'no toast, so that a banner shows'}`, () => {
      assert.equal(toastWindow([{ state }], hasDesktop, place) !== undefined, toast);
    });
  }
});
