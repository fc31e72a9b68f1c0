import './api/without-eval';
// Before the components, so that their styles override these.
import './ui/base.css';
import './ui/panes.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { Boundary } from './app/Boundary';
import { connect } from './app/connect';
import { followHistory } from './stores/navigation';
import { Button } from './ui/Button';
import { Failure } from './ui/messages';
import '@fontsource/inter/latin-400.css';
import '@fontsource/inter/latin-500.css';
import '@fontsource/inter/latin-600.css';

followHistory();
void connect();
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Boundary
      fallback={(problem) => (
        <main className="app">
          <Failure problem={problem}>
            <Button onClick={() => location.reload()}>Reload the window</Button>
          </Failure>
        </main>
      )}
    >
      <App />
    </Boundary>
  </StrictMode>,
);
