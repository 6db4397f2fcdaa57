/* The whole library. pybrain/base.h states the conventions. */
#ifndef PYBRAIN_PYBRAIN_H
#define PYBRAIN_PYBRAIN_H

#include "pybrain/base.h"
#include "pybrain/case_map.h"
#include "pybrain/column.h"
#include "pybrain/grid.h"
#include "pybrain/hash.h"
#include "pybrain/hitters.h"
#include "pybrain/index.h"
#include "pybrain/localizer.h"
#include "pybrain/path.h"
#include "pybrain/predict.h"
#include "pybrain/runs.h"
#include "pybrain/saved.h"
#include "pybrain/surprise.h"
#include "pybrain/vectors.h"
#include "pybrain/voter.h"

#endif
