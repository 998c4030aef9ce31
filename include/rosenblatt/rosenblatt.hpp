#pragma once

#include "rosenblatt/error.hpp"
#include "rosenblatt/jobs.hpp"
#include "rosenblatt/learn.hpp"
#include "rosenblatt/mixing.hpp"
#include "rosenblatt/model.hpp"
#include "rosenblatt/names.hpp"
#include "rosenblatt/pictures.hpp"
#include "rosenblatt/probability.hpp"
#include "rosenblatt/separability.hpp"
#include "rosenblatt/trainer.hpp"
