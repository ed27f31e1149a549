// Loaded by .mocharc.json: gives every test and suite a scope for `onCleanup`.
import type { Context, Suite } from 'mocha';
import { closeScope, openScope } from './cleanup';

export const mochaHooks = {
  beforeAll(this: Context) {
    this.test!.parent!.suites.forEach(scopeSuite);
  },
  beforeEach: openScope,
  afterEach: closeScope,
  afterAll: closeScope,
};

function scopeSuite(suite: Suite): void {
  suite.beforeAll(openScope);
  suite.afterAll(closeScope);
  // Mocha can only append a hook, and this one has to run ahead of the suite's own.
  const hooks = suite['_beforeAll'];
  hooks.unshift(hooks.pop());
  suite.suites.forEach(scopeSuite);
}
