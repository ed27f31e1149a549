import type { Locator } from 'playwright-core';
import type { Editor } from '../rig/editor';
import { EditorWindow } from '../rig/editor-window';
import type { Pattern } from '../rig/until';

/** Resolves once the extension is active. */
export async function openTaskBellWindow(editor: Editor, folder?: string): Promise<TaskBellWindow> {
  const window = new TaskBellWindow((await editor.openWindow(folder)).page);
  await window.status().waitFor();
  return window;
}

/** A window, with TaskBell's own parts. */
export class TaskBellWindow extends EditorWindow {
  status(text?: Pattern): Locator {
    return this.statusItem('taskbell.taskbell.status', text);
  }

  badge(): Locator {
    return this.page.locator('.activitybar .badge[aria-label^="TaskBell"] .badge-content');
  }

  card(text: Pattern, place: 'view' | 'panel' = 'view'): Locator {
    return this.webview(place).getByRole('article').filter({ hasText: text });
  }

  /** Waits for the guard to end, as a person would. */
  press(card: Locator, name: string): Promise<void> {
    return card.getByRole('button', { name, exact: true }).click();
  }

  recent(text: Pattern): Locator {
    return this.webview().getByRole('listitem').filter({ hasText: text });
  }

  sessionRow(text: Pattern): Locator {
    return this.page.locator('.sidebar').getByRole('treeitem').filter({ hasText: text });
  }

  /** In its first moments a toast's buttons only open the inbox, and the editor drops a fourth toast within 800 ms. */
  async readAndClickToast(text: Pattern, button: string): Promise<void> {
    await this.toast(text).waitFor();
    await this.page.waitForTimeout(900);
    await this.clickToast(text, button);
  }

  clearToasts(): Promise<void> {
    return this.runCommand('Notifications: Clear All Notifications');
  }

  confirm(button: string): Promise<void> {
    return this.dialog().getByRole('button', { name: button, exact: true }).click();
  }

  /** Waits for an input box with this prompt, and submits the text. */
  async enter(prompt: Pattern, text: string): Promise<void> {
    await this.page.locator('.quick-input-widget', { hasText: prompt }).waitFor();
    await this.quickInput().fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Opens a terminal, and returns once its shell tells the editor about commands. */
  async openTerminal(): Promise<void> {
    await this.runCommand('Terminal: Create New Terminal');
    await this.page
      .locator('.terminal-wrapper.active .terminal-command-decoration')
      .first()
      .waitFor({ state: 'attached' });
  }

  async typeLine(line: string): Promise<void> {
    // Sticky scroll adds a second screen.
    await this.page.locator('.terminal-wrapper.active .xterm-screen').first().click();
    await this.page.locator('.terminal-wrapper.active .xterm.focus').waitFor();
    await this.page.keyboard.type(line);
    await this.page.keyboard.press('Enter');
  }
}
