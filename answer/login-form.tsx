import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Notice } from './notice';

interface Props {
  host: string;
  wasRefused: boolean;
  onLogin: (user: string, password: string) => void;
}

export function LoginForm({ host, wasRefused, onLogin }: Props): VNode {
  const [user, setUser] = useState('');
  const [password, setPassword] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    onLogin(user.trim(), password);
  };
  // A password manager files logins under this page, and would offer one server's to a link that names another.
  return (
    <Notice mark="lock" title={`Log in to ${host}`}>
      <p>If that is your ntfy server, give the phone’s own login. This browser keeps it, for that server only.</p>
      <form class="form" autocomplete="off" onSubmit={submit}>
        <input
          class="field"
          aria-label="User"
          placeholder="User (empty for a token)"
          autocapitalize="none"
          value={user}
          onInput={(event) => setUser(event.currentTarget.value)}
        />
        <input
          class="field"
          type="password"
          aria-label="Password"
          placeholder="Password or token"
          autocomplete="new-password"
          required
          value={password}
          onInput={(event) => setPassword(event.currentTarget.value)}
        />
        {wasRefused && (
          <p class="problem" role="alert">
            That login was refused. It needs read-write access to your topic with -d at its end.
          </p>
        )}
        <button class="button primary" type="submit">
          Log in
        </button>
      </form>
    </Notice>
  );
}
