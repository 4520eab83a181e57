// npm's "prepare": a tarball, and an install from git, must hold a build of these very sources.
import { build } from './prepare.mjs'

build()
