"""What a field type is, and those that the engine must itself understand."""

from arena.spec.fields.base import AnyField, Field, FieldContext, FieldError, FormData, Values
