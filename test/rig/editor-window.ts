import type { FrameLocator, Locator, Page } from 'playwright-core';
import type { Pattern } from './until';

const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { name: 'Dark High Contrast', className: 'hc-black' },
};

/** One editor window. The workbench's selectors live here and nowhere else. */
export class EditorWindow {
  constructor(readonly page: Page) {}

  async ready(): Promise<void> {
    await this.page.locator('.monaco-workbench .statusbar-item').first().waitFor();
  }

  /** Runs a command by its title in the palette, such as "TaskBell: Set Up". */
  async runCommand(title: string): Promise<void> {
    const row = this.quickPickRow(title);
    // The palette lists only what was registered when it opened, and a webview that is still loading can close it.
    for (let attempt = 1; ; attempt++) {
      try {
        await this.page.keyboard.press('F1');
        await this.quickInput().fill(`>${title}`, { timeout: 3000 });
        await row.waitFor({ timeout: 3000 });
        await row.click({ timeout: 10_000 });
        return;
      } catch (error) {
        if (attempt === 15) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }

  /** The text field of the palette, a quick pick or an input box. */
  quickInput(): Locator {
    return this.page.locator('.quick-input-box input');
  }

  quickPickRows(): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row');
  }

  quickPickRow(text: Pattern): Locator {
    return this.quickPickRows().filter({ hasText: text }).first();
  }

  async pick(text: Pattern): Promise<void> {
    await this.quickPickRow(text).click();
  }

  /** `id` is `<publisher>.<name>.<item id>`. With `text`, the locator waits for the item to show it. */
  statusItem(id: string, text?: Pattern): Locator {
    return this.page.locator(`[id="${id}"]`, { hasText: text });
  }

  toast(text?: Pattern): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  dialog(): Locator {
    return this.page.locator('.monaco-dialog-box');
  }

  /** Clicks a button of the toast that shows `text`. */
  async clickToast(text: Pattern, button: string): Promise<void> {
    await this.toast(text).getByRole('button', { name: button, exact: true }).click();
  }

  /** The content of the webview in the sidebar, or of the one open as an editor. */
  webview(place: 'view' | 'panel' = 'view'): FrameLocator {
    // The frame's address does not tell: a view that is shown again has lost its `purpose`.
    const inEditor = '[data-parent-flow-to-element-id^="webview-editor-element"]';
    const outer = `${place === 'panel' ? inEditor : `:not(${inEditor})`} > iframe.webview`;
    return this.page.frameLocator(outer).frameLocator('#active-frame');
  }

  async setTheme(theme: keyof typeof THEMES): Promise<void> {
    const { name, className } = THEMES[theme];
    await this.runCommand('Preferences: Color Theme');
    await this.quickPickRow(THEMES.dark.name).waitFor();
    await this.quickInput().fill(name);
    await this.pick(name);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  /** Headless pages all claim the focus, so this overrides what the editor asks the page. */
  async setFocused(focused: boolean): Promise<void> {
    // The editor listens for a change of visibility too, and that works wherever the keyboard's focus is.
    await this.page.evaluate(
      `document.hasFocus = () => ${focused};
      window.dispatchEvent(new Event('${focused ? 'focus' : 'blur'}'));
      document.dispatchEvent(new Event('visibilitychange'));`,
    );
  }

  restrictedMode(): Locator {
    return this.statusItem('status.workspaceTrust');
  }

  async trust(): Promise<void> {
    await this.restrictedMode().click();
    await this.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await this.restrictedMode().waitFor({ state: 'detached' });
    await this.page.keyboard.press('Escape');
    await this.runCommand('View: Close All Editors');
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
    await this.ready();
  }

  /** Closes the window as a user would, which deactivates its extensions. */
  async close(): Promise<void> {
    await this.page.goto('about:blank');
    await this.page.close();
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path });
  }
}
