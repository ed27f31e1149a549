import { type Access, hostOf } from '../route';
import type { Allowance } from './client';

/** Enough for some fifteen approvals without their receipts. */
const RESERVE = 30;

/** Whether what is left must be kept for requests. */
export function isLow({ daily, left }: Allowance): boolean {
  return daily > 0 && left <= Math.min(RESERVE, Math.ceil(daily / 5));
}

export function describeLow(access: Access): string {
  return `Few of today's messages are left on ${hostOf(access)}. They are kept for questions and approvals: pings and receipts pause until the quota resets.`;
}
