import { devinHooks } from './devin';
import { permissionBody, refusalOf } from './own-prompts';
import type { Steering } from './steering';

export const devinSteering: Steering = {
  dialog: 'held',
  prompt: (payload, scene) => permissionBody(payload, devinHooks.action(payload, scene.machine), scene),
  reply: (answer) => ({
    stdout: answer.status === 'approved' ? { decision: 'approve' } : { decision: 'block', reason: refusalOf(answer) },
  }),
  callOf: (payload) => [payload.text('prompt_id'), payload.text('tool_name'), payload.at('tool_input')],
};
