"""Makes pydantic models from the format's specs. They check users' files and give the JSON Schema."""

import operator
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, ForwardRef, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model

from gm_assist.scenario.loading.file_format import FileFormat
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.scenario.schema.spec import REQUIRED, Check, DeclaredKey, Limits, Shorthand, Spec


@cache
def scenario_model(file_format: FileFormat) -> type[BaseModel]:
    config, models = ConfigDict(extra="forbid", strict=True, defer_build=True), {}
    for part in file_format.parts():
        keys: dict[str, Any] = {key.name: _field(key) for key in file_format.keys_of(part).values()}
        models[part.__name__] = create_model(part.__name__, __config__=config, **keys)
    models[Scenario.__name__].model_rebuild(_types_namespace=models)
    return models[Scenario.__name__]


def _field(key: DeclaredKey) -> tuple[Any, Any]:
    settings: dict[str, Any] = {"alias": key.spelled, **key.limits}
    if isinstance(key.default, Spec):
        settings["default_factory"] = dict
    elif key.default is not REQUIRED:
        settings["default"] = key.default
    return _for_pydantic(key.annotation), Field(**settings)


def _for_pydantic(annotation: Any) -> Any:
    """The same type, with each spec as the name of its model and each of our marks as pydantic's own."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return Annotated[(_for_pydantic(arguments[0]), *map(_validator, arguments[1:]))]
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_for_pydantic, arguments))
    if origin in (list, dict):
        return origin[tuple(map(_for_pydantic, arguments))]
    if isinstance(annotation, type) and issubclass(annotation, Spec):
        return ForwardRef(annotation.__name__)
    return ForwardRef(annotation) if isinstance(annotation, str) else annotation


def _validator(mark: Limits | Check | Shorthand) -> Any:
    if isinstance(mark, Limits):
        return Field(**mark.limits)
    if isinstance(mark, Check):
        return AfterValidator(mark.check)
    if mark.accepts is None:
        return BeforeValidator(mark.expand)
    return BeforeValidator(mark.expand, json_schema_input_type=_for_pydantic(mark.accepts))
