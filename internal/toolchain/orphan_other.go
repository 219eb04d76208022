//go:build unix && !linux

package toolchain

import "syscall"

// dieWithParent has no portable form outside Linux. There, only a cancelled context stops the group.
func dieWithParent(*syscall.SysProcAttr) {}
