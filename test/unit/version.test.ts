import assert from 'node:assert/strict';
import { isNewer } from '../../core/version';

describe('isNewer', () => {
  it('compares each part as a number', () => {
    assert.equal(isNewer('0.10.0', '0.9.9'), true);
    assert.equal(isNewer('0.9.9', '0.10.0'), false);
    assert.equal(isNewer('1.2.3', '1.2.3'), false);
  });
});
