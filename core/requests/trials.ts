// What the test commands send, from the terminal and from the editor alike.
import { pingContent } from './ping-content';
import type { LooseQuestion } from './questions';

export const TEST_QUESTION: LooseQuestion = { question: 'This is a test. Did it reach you?', options: ['Yes', 'No'] };

export function testPing(): ReturnType<typeof pingContent> {
  return pingContent('test', 'This is how TaskBell tells you that an agent is done or needs you.', 'Test notification');
}
