# Run by "npm run dist". See docs/dev/packaging.md.

# Under no domain, because the project has none.
appId: local.tapwarden
copyright: Copyright (c) 2026 The Tapwarden authors
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
# No update feed is written, and nothing is uploaded.
publish: null
directories:
  output: release
  buildResources: packaging
extraMetadata:
  # A deb must name a home page. This one is reserved never to exist; the GitHub workflow gives the repository's.
  homepage: https://example.invalid
  desktopName: tapwarden-desktop.desktop

# These fill release/stage/, and fail the build if the target's native modules are missing.
beforeBuild: ./scripts/stage.js
afterPack: ./scripts/stage.js

files:
  - dist/{android,cli,desktop,renderer,threads}/**
  - from: release/stage/${os}-${arch}/node_modules
    to: node_modules
    filter:
      - '@napi-rs/**'
      - 'playwright-core/**'
      # Its trace viewer and recorder.
      - '!playwright-core/lib/vite/**'
      - '@fontsource/inter/{package.json,files/inter-latin-{400,600}-normal.woff2}'
      - '!**/{README.md,*.d.ts}'
# Whole packages, because on Windows Skia reads a data file beside its binary.
asarUnpack: '**/@napi-rs/*-*/**'
extraResources:
  - from: release/stage/${os}-${arch}/resources
    to: .
  - LICENSE

# WasmTrapHandlers, which electron-builder cannot set, stays on: it speeds up the sandbox of flows' scripts.
electronFuses:
  # The installed command line is this binary, run as Node.
  runAsNode: true
  # The app has no cookies, and this would ask for the keychain at start.
  enableCookieEncryption: false
  # It also governs NODE_EXTRA_CA_CERTS, which a model behind a company's own certificate authority needs.
  enableNodeOptionsEnvironmentVariable: true
  # No debugger may attach to a running main process, which holds keys and secrets.
  enableNodeCliInspectArguments: false
  # On macOS and Windows, an app.asar that was changed is refused.
  enableEmbeddedAsarIntegrityValidation: true
  # Otherwise a folder put in that archive's place would escape the check.
  onlyLoadAppFromAsar: true
  # There is no snapshot of our own.
  loadBrowserProcessSpecificV8Snapshot: false
  # The page comes from tapwarden://, never from file://.
  grantFileProtocolExtraPrivileges: false
  # Not a fuse. Setting fuses breaks Electron's signature, and a pull request's build is not signed afterwards.
  resetAdHocDarwinSignature: true

win:
  target: { target: nsis, arch: x64 }
  icon: release/stage/icons/icon.png
  extraResources:
    - { from: packaging/windows/tapwarden.cmd, to: bin/tapwarden.cmd }
    - { from: packaging/windows/user-path.ps1, to: user-path.ps1 }
nsis:
  # For one user, so that no administrator is needed.
  oneClick: true
  perMachine: false
  include: packaging/windows/installer.nsh
  # Both serve only automatic updates.
  differentialPackage: false
  packElevateHelper: false

mac:
  target: { target: dmg, arch: [x64, arm64] }
  icon: release/stage/icons/icon.png
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: packaging/mac/entitlements.plist
  entitlementsInherit: packaging/mac/entitlements.plist
  extendInfo:
    NSLocalNetworkUsageDescription: Tapwarden reaches phones and models on your network.
  extraResources: &posixLauncher
    - { from: packaging/posix/tapwarden, to: bin/tapwarden }
dmg:
  writeUpdateInfo: false

linux:
  target: [AppImage, deb, tar.gz]
  icon: release/stage/icons/theme
  # "tapwarden" is the command line.
  executableName: tapwarden-desktop
  syncDesktopName: true
  category: Development
  synopsis: Supervised Android automation
  maintainer: The Tapwarden authors
  extraResources: *posixLauncher
toolsets:
  # The default one needs libfuse2, which Ubuntu no longer installs, and its menu entry always turns the sandbox off.
  appimage: 1.0.3
# electron-builder's own install script adds the AppArmor profile that the sandbox needs from Ubuntu 24.04 on.
deb:
  packageCategory: devel
  depends:
    - libasound2t64 | libasound2
    - libgbm1
    - libgtk-3-0t64 | libgtk-3-0
    - libnotify4
    - libnss3
    - xdg-utils
  recommends: [adb, gnome-keyring]
  fpm: [packaging/deb/tapwarden=/usr/bin/tapwarden]
