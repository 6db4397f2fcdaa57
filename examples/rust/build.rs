//! Links the static library that pkg-config knows of.

use std::process::Command;

fn main() {
    let found = Command::new("pkg-config")
        .args(["--variable=libdir", "pybrain"])
        .output()
        .expect("pkg-config cannot be run");
    assert!(found.status.success(), "pybrain is not on PKG_CONFIG_PATH");
    // It escapes spaces, as for a shell.
    let folder = String::from_utf8_lossy(&found.stdout).replace("\\ ", " ");
    println!("cargo:rustc-link-search=native={}", folder.trim());
    println!("cargo:rustc-link-lib=static=pybrain");
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
}
