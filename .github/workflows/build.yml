name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # npm cannot install from a shallow clone's git URL.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          # Electron's installer asks for it.
          node-version: 22
          cache: npm
      - name: Install what the Linux suites compare with
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends adb mksh ffmpeg dbus gnome-keyring xvfb xauth xdotool maim xclip x11-utils xterm
          # Ubuntu gives Chromium's sandbox its namespaces only under an AppArmor profile, which only the deb has.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npx --no install-electron
      - name: Fetch the scrcpy server, whose hash Tapwarden checks
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          file=$RUNNER_TEMP/scrcpy-server
          gh release download v3.3.4 --repo Genymobile/scrcpy --pattern scrcpy-server-v3.3.4 --output "$file"
          echo "SCRCPY_SERVER_PATH=$file" >> "$GITHUB_ENV"
      - run: npm run lint && npm run typecheck
        if: runner.os == 'Linux'
      - run: npm test
      - run: npm run test:git-install
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
          if-no-files-found: ignore

  installers:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            signing: NONE
          - os: macos-latest
            signing: MAC
          - os: windows-latest
            signing: WINDOWS
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Build, and sign if there is a certificate
        env:
          # A pull request's code gets no credentials. An empty one counts as absent.
          CSC_LINK: ${{ github.event_name != 'pull_request' && secrets[format('{0}_CERTIFICATE', matrix.signing)] || '' }}
          CSC_KEY_PASSWORD: ${{ github.event_name != 'pull_request' && secrets[format('{0}_CERTIFICATE_PASSWORD', matrix.signing)] || '' }}
          APPLE_ID: ${{ github.event_name != 'pull_request' && runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ github.event_name != 'pull_request' && runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ github.event_name != 'pull_request' && runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
        run: npm run dist -- "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: release/Tapwarden-*
          if-no-files-found: error
